package cloud

import (
	"slices"
	"strings"
	"sync"

	"tfls/analysis/syntax"
)

// argumentRow gives a shape to the arguments of some names, in any block of some types.
type argumentRow struct {
	names string
	types Types
	// beside, if set, is the value that the argument named type in the same block must have.
	beside string
	shape  func() *Shape
}

// Types lists patterns of resource types, between spaces. One that ends in * stands for all that start so,
// and one that starts with - leaves types out. The first that matches decides.
type Types string

// Has reports whether a type is among them.
func (t Types) Has(typeName string) bool {
	for pattern := range strings.FieldsSeq(string(t)) {
		pattern, leftOut := strings.CutPrefix(pattern, "-")
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		if pattern == typeName || isPrefix && strings.HasPrefix(typeName, prefix) {
			return !leftOut
		}
	}
	return false
}

func always(s *Shape) func() *Shape { return func() *Shape { return s } }

func namesOf(names *Names) func() *Shape { return always(oneOrMany(Shape{Names: names})) }

const (
	policyDocument = "aws_iam_policy_document"
	databases      = "aws_db_instance aws_rds_*"
)

// Of the rows for one name, the first that fits decides.
var argumentRows = []argumentRow{
	{names: "assume_role_policy", types: "aws_iam_role", shape: trustPolicy},
	{
		names: "policy inline_policy", shape: identityPolicy,
		types: "aws_iam_policy aws_iam_role aws_iam_role_policy aws_iam_user_policy aws_iam_group_policy aws_ssoadmin_permission_set_inline_policy",
	},
	{
		names: "policy", shape: resourcePolicy,
		types: "aws_s3_bucket aws_s3_bucket_policy aws_kms_* aws_ecr_repository_policy aws_secretsmanager_secret aws_secretsmanager_secret_policy",
	},
	{
		names: "policy access_policy access_policies policy_document repository_policy resource_policy session_policy", shape: anyPolicy,
		types: `-aws_sns_topic_data_protection_policy -aws_cloudwatch_log_data_protection_policy -aws_cloudwatch_log_account_policy
			-aws_cloudwatch_log_index_policy -aws_ecr_lifecycle_policy -aws_opensearchserverless_* -aws_verifiedaccess_*
			-aws_networkmanager_* aws_*`,
	},
	{names: "content", types: "aws_organizations_policy aws_organizations_resource_policy", shape: anyPolicy},
	{names: "source_policy_documents override_policy_documents source_json override_json", types: policyDocument, shape: mergedPolicy},
	{names: "actions not_actions", types: policyDocument, shape: always(actions)},
	{names: "resources not_resources", types: policyDocument, shape: always(resourceArguments)},
	{names: "identifiers", types: policyDocument, beside: "AWS", shape: always(accounts)},
	{names: "identifiers", types: policyDocument, beside: "Service", shape: always(services)},
	{names: "identifiers", types: policyDocument, beside: "Federated", shape: always(federations)},
	{names: "test", types: policyDocument, shape: namesOf(operators)},
	{names: "type", types: policyDocument, shape: namesOf(principalTypes)},
	{names: "action", types: "aws_lambda_permission aws_lambda_layer_version_permission", shape: namesOf(Actions)},
	{names: "container_definitions", types: "aws_ecs_task_definition", shape: containers},
	{
		names: "instance_type instance_types", shape: namesOf(instanceTypes),
		types: `aws_instance aws_launch_* aws_spot_* aws_autoscaling_group aws_eks_node_group aws_ec2_* aws_emr_* aws_batch_compute_environment
			aws_cloud9_environment_ec2 aws_imagebuilder_infrastructure_configuration`,
	},
	{names: "node_type", types: "aws_elasticache_*", shape: namesOf(cacheNodeTypes)},
	{
		names: "instance_class db_cluster_instance_class", shape: namesOf(databaseClasses),
		types: databases + " aws_docdb_cluster_instance aws_neptune_cluster_instance",
	},
	{names: "engine", types: databases, shape: namesOf(builtIn("database engine", "database-engines"))},
}

var rowsByName = sync.OnceValue(func() map[string][]*argumentRow {
	rows := map[string][]*argumentRow{}
	for _, row := range slices.Concat(argumentRows, valueRows) {
		for name := range strings.FieldsSeq(row.names) {
			rows[name] = append(rows[name], &row)
		}
	}
	return rows
})

// MayHaveShape reports whether an argument has a shape in any type.
func MayHaveShape(argument string) bool { return rowsByName()[argument] != nil }

// ShapeOf returns the shape of an argument in a body of a resource or data source, or nil.
func ShapeOf(typeName string, body *syntax.Body, argument string) *Shape {
	rows := rowsByName()[argument]
	i := slices.IndexFunc(rows, func(row *argumentRow) bool {
		return row.types.Has(typeName) && (row.beside == "" || row.beside == typeIn(body))
	})
	if i < 0 {
		return nil
	}
	return rows[i].shape()
}

func typeIn(body *syntax.Body) (text string) {
	if body == nil {
		return ""
	}
	if attribute := body.Attribute("type"); attribute != nil {
		text, _ = syntax.StringOf(attribute.Value)
	}
	return text
}

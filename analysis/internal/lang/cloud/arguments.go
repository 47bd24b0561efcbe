package cloud

import (
	"slices"
	"strings"
)

// argumentRow gives a shape to the arguments of some names, in any block of some types.
type argumentRow struct {
	names []string
	// A type that ends in * stands for all that start so.
	types, except []string
	shape         func() *Shape
}

func always(s *Shape) func() *Shape { return func() *Shape { return s } }

func namesOf(names *Names) func() *Shape { return always(oneOrMany(Shape{Names: names})) }

var (
	policyDocument = []string{"aws_iam_policy_document"}
	databases      = []string{"aws_db_instance", "aws_rds_cluster", "aws_rds_cluster_instance", "aws_rds_global_cluster"}
)

var argumentRows = []argumentRow{
	{
		names: []string{
			"policy", "assume_role_policy", "inline_policy", "access_policy", "access_policies", "policy_document", "resource_policy",
			"source_policy_documents", "override_policy_documents",
		},
		types: []string{"aws_*"},
		except: []string{
			"aws_sns_topic_data_protection_policy", "aws_cloudwatch_log_data_protection_policy", "aws_cloudwatch_log_account_policy",
			"aws_cloudwatch_log_index_policy", "aws_ecr_lifecycle_policy", "aws_opensearchserverless_*", "aws_verifiedaccess_*",
		},
		shape: policy,
	},
	{names: []string{"content"}, types: []string{"aws_organizations_policy", "aws_organizations_resource_policy"}, shape: policy},
	{names: []string{"actions", "not_actions"}, types: policyDocument, shape: always(actions)},
	{names: []string{"resources", "not_resources"}, types: policyDocument, shape: always(resources)},
	{names: []string{"identifiers"}, types: policyDocument, shape: always(principals)},
	{names: []string{"test"}, types: policyDocument, shape: namesOf(operators)},
	{
		names: []string{"type"}, types: policyDocument,
		shape: namesOf(&Names{Noun: "type of principal", All: listed("*", "AWS", "Service", "Federated", "CanonicalUser")}),
	},
	{names: []string{"action"}, types: []string{"aws_lambda_permission", "aws_lambda_layer_version_permission"}, shape: namesOf(Actions)},
	{names: []string{"container_definitions"}, types: []string{"aws_ecs_task_definition"}, shape: containers},
	{
		names: []string{"instance_type", "instance_types"},
		types: []string{"aws_instance", "aws_launch_*", "aws_spot_*", "aws_autoscaling_group", "aws_eks_node_group", "aws_ec2_*", "aws_emr_*"},
		shape: namesOf(builtIn("instance type", "instance-types")),
	},
	{names: []string{"node_type"}, types: []string{"aws_elasticache_*"}, shape: namesOf(builtIn("cache node type", "cache-node-types"))},
	{names: []string{"instance_class"}, types: databases, shape: namesOf(builtIn("database class", "database-classes"))},
	{names: []string{"engine"}, types: databases, shape: namesOf(builtIn("database engine", "database-engines"))},
}

func matchesType(patterns []string, typeName string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return pattern == typeName || isPrefix && strings.HasPrefix(typeName, prefix)
	})
}

// ShapeOf returns the shape of an argument in a resource or data source, or nil.
func ShapeOf(typeName, argument string) *Shape {
	for _, row := range argumentRows {
		if slices.Contains(row.names, argument) && matchesType(row.types, typeName) && !matchesType(row.except, typeName) {
			return row.shape()
		}
	}
	return nil
}

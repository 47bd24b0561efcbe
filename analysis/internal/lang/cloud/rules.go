package cloud

import "slices"

// UniqueName says which argument names an object that can exist only once.
type UniqueName struct {
	Argument string
	// Within are the arguments that choose where the name must be unique, beside the provider's configuration.
	Within []string
	Source string
}

var (
	inRegion  = []string{"region"}
	inGroup   = []string{"resource_group_name"}
	inProject = []string{"project"}
)

const (
	azureNames  = "Azure's naming rules and restrictions for resources"
	googleNames = "Google Cloud's AIP-122, Resource names"
)

// UniqueNames is keyed by resource type.
var UniqueNames = map[string]UniqueName{
	"aws_iam_role":              {"name", nil, "IAM's CreateRole"},
	"aws_iam_user":              {"name", nil, "IAM's CreateUser"},
	"aws_iam_group":             {"name", nil, "IAM's CreateGroup"},
	"aws_iam_policy":            {"name", nil, "IAM's CreatePolicy"},
	"aws_iam_instance_profile":  {"name", nil, "IAM's CreateInstanceProfile"},
	"aws_iam_role_policy":       {"name", []string{"role"}, "IAM's PutRolePolicy"},
	"aws_s3_bucket":             {"bucket", nil, "S3's CreateBucket"},
	"aws_lambda_function":       {"function_name", inRegion, "Lambda's CreateFunction"},
	"aws_dynamodb_table":        {"name", inRegion, "DynamoDB's CreateTable"},
	"aws_sqs_queue":             {"name", inRegion, "SQS's CreateQueue"},
	"aws_sns_topic":             {"name", inRegion, "SNS's CreateTopic"},
	"aws_ecr_repository":        {"name", inRegion, "ECR's CreateRepository"},
	"aws_cloudwatch_log_group":  {"name", inRegion, "CloudWatch Logs' CreateLogGroup"},
	"aws_secretsmanager_secret": {"name", inRegion, "Secrets Manager's CreateSecret"},
	"aws_ssm_parameter":         {"name", inRegion, "Systems Manager's PutParameter"},
	"aws_kms_alias":             {"name", inRegion, "KMS's CreateAlias"},
	"aws_db_instance":           {"identifier", inRegion, "RDS's CreateDBInstance"},
	"aws_lb":                    {"name", inRegion, "Elastic Load Balancing's CreateLoadBalancer"},
	"aws_lb_target_group":       {"name", inRegion, "Elastic Load Balancing's CreateTargetGroup"},
	"aws_security_group":        {"name", []string{"region", "vpc_id"}, "EC2's CreateSecurityGroup"},

	"aws_cloudwatch_metric_alarm": {"alarm_name", inRegion, "CloudWatch's PutMetricAlarm"},

	"azurerm_resource_group":         {"name", nil, azureNames},
	"azurerm_storage_account":        {"name", nil, azureNames},
	"azurerm_key_vault":              {"name", nil, azureNames},
	"azurerm_virtual_network":        {"name", inGroup, azureNames},
	"azurerm_public_ip":              {"name", inGroup, azureNames},
	"azurerm_network_security_group": {"name", inGroup, azureNames},
	"azurerm_subnet":                 {"name", []string{"resource_group_name", "virtual_network_name"}, azureNames},

	"google_storage_bucket":   {"name", nil, googleNames},
	"google_service_account":  {"account_id", inProject, googleNames},
	"google_compute_network":  {"name", inProject, googleNames},
	"google_compute_firewall": {"name", inProject, googleNames},
	"google_pubsub_topic":     {"name", inProject, googleNames},
}

// Boundary says that some arguments cannot reach objects under another value of a provider's setting.
type Boundary struct {
	Setting, Noun string
	// Arguments may not refer to resources of the Targets types, unless they belong to one of the Except types.
	Arguments, Targets, Except []string
	Source                     string
}

// Boundaries is keyed by the provider's name.
var Boundaries = map[string]Boundary{
	"azurerm": {
		Setting: "subscription_id", Noun: "subscription",
		Arguments: []string{"resource_group_name"}, Targets: []string{"azurerm_resource_group"},
		Source: "Azure's resource ids, which name a group within a subscription",
	},
	"aws": {
		Setting: "region", Noun: "region",
		Arguments: []string{
			"vpc_id", "subnet_id", "subnet_ids", "subnets", "route_table_id", "security_group_id", "security_groups",
			"vpc_security_group_ids", "load_balancer_arn", "target_group_arn",
		},
		Targets: []string{"aws_vpc", "aws_subnet", "aws_route_table", "aws_security_group", "aws_lb", "aws_lb_target_group"},
		Except:  []string{"aws_route53_zone_association", "aws_route53_vpc_association_authorization"},
		Source:  "EC2's and Elastic Load Balancing's APIs, whose ids hold within one region",
	},
}

// Limits reports whether the boundary holds for an argument of a resource type.
func (b Boundary) Limits(typeName, argument string) bool {
	return slices.Contains(b.Arguments, argument) && !slices.Contains(b.Except, typeName)
}

// APIRule says what a resource needs when one of its arguments is, or holds, one of some values.
type APIRule struct {
	When   string
	Is     []string
	Needs  []Need
	Source string
}

// Need is an argument or block that must be present. If Value is not "", the argument must have that value.
type Need struct{ Name, Value string }

// APIRules is keyed by resource type.
var APIRules = map[string]APIRule{
	"aws_ecs_task_definition": {
		"requires_compatibilities", []string{"FARGATE"}, []Need{{"network_mode", "awsvpc"}, {Name: "cpu"}, {Name: "memory"}},
		"ECS's RegisterTaskDefinition",
	},
	"aws_ecs_service": {"launch_type", []string{"FARGATE"}, []Need{{Name: "network_configuration"}}, "ECS's CreateService"},
	"aws_ebs_volume":  {"type", []string{"io1", "io2"}, []Need{{Name: "iops"}}, "EC2's CreateVolume"},
	"aws_lb_listener": {"protocol", []string{"HTTPS", "TLS"}, []Need{{Name: "certificate_arn"}}, "Elastic Load Balancing's CreateListener"},
	"aws_lb_target_group": {
		"target_type", []string{"instance", "ip", "alb"}, []Need{{Name: "port"}, {Name: "protocol"}, {Name: "vpc_id"}},
		"Elastic Load Balancing's CreateTargetGroup",
	},
}

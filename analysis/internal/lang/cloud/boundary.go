package cloud

import (
	"strings"
	"sync"
)

// Boundary says that some arguments cannot reach an object under another value of a provider's setting.
type Boundary struct {
	Setting string
	// arguments stand between spaces. One in a nested block has that block's type and a dot before it.
	arguments string
	// Users are the types that have the arguments, and Targets those that they must not reach.
	Users, Targets Types
	// Fixed, if set, is the value that the target needs, whatever the user has.
	Fixed  string
	Source string
}

// Noun is what a value of the setting stands for.
func (b *Boundary) Noun() string { return strings.TrimSuffix(b.Setting, "_id") }

const (
	certificates = "aws_acm_certificate aws_acm_certificate_validation"
	azureIDs     = "Azure's resource ids, which name a group within a subscription"
)

var boundaries = []Boundary{
	{
		Setting: "region", Source: "EC2's API, whose ids hold within one region",
		arguments: `vpc_id subnet_id subnet_ids subnets vpc_zone_identifier route_table_id route_table_ids gateway_id nat_gateway_id
			allocation_id network_interface_id instance_id volume_id security_group_id source_security_group_id security_group_ids
			security_groups vpc_security_group_ids ami image_id transit_gateway_id vpc_config.subnet_ids vpc_config.security_group_ids
			network_configuration.subnets network_configuration.security_groups route.gateway_id route.nat_gateway_id`,
		Users: "-aws_route53_* aws_*",
		Targets: `aws_vpc aws_default_vpc aws_subnet aws_subnets aws_route_table aws_internet_gateway aws_nat_gateway aws_eip
			aws_network_interface aws_instance aws_ebs_volume aws_security_group aws_ami aws_ec2_transit_gateway`,
	},
	{
		Setting: "region", Source: "Elastic Load Balancing's API, whose ARNs hold within one region",
		arguments: `load_balancer_arn listener_arn target_group_arn target_group_arns certificate_arn
			default_action.target_group_arn action.target_group_arn load_balancer.target_group_arn`,
		Users:   "aws_lb_* aws_alb_* aws_autoscaling_* aws_ecs_service",
		Targets: "aws_lb aws_alb aws_lb_* aws_alb_* " + certificates,
	},
	{
		Setting: "region", arguments: "certificate_arn", Users: "aws_acm_certificate_validation", Targets: certificates,
		Source: "Certificate Manager's API, whose ARNs hold within one region",
	},
	{
		Setting: "region", arguments: "viewer_certificate.acm_certificate_arn", Users: "aws_cloudfront_distribution", Targets: certificates,
		Fixed: "us-east-1", Source: "CloudFront's ViewerCertificate",
	},
	{
		Setting: "region", Source: "KMS's API, whose keys hold within one region",
		arguments: "kms_key_id kms_key_arn kms_master_key_id target_key_id apply_server_side_encryption_by_default.kms_master_key_id",
		Users: `aws_kms_alias aws_ebs_volume aws_db_instance aws_rds_cluster aws_efs_file_system aws_sqs_queue aws_sns_topic
			aws_secretsmanager_secret aws_cloudwatch_log_group aws_lambda_function aws_s3_bucket_server_side_encryption_configuration`,
		Targets: "aws_kms_key",
	},
	{
		Setting: "region", arguments: "bucket", Users: "aws_s3_bucket_* aws_s3_object", Targets: "aws_s3_bucket",
		Source: "S3's API, which serves a bucket from its own region",
	},
	{
		Setting: "region", arguments: "topic_arn arn queue_url function_name",
		Users:   "aws_sns_topic_subscription aws_sns_topic_policy aws_sqs_queue_policy aws_lambda_permission aws_lambda_event_source_mapping",
		Targets: "aws_sns_topic aws_sqs_queue aws_lambda_function",
		Source:  "the APIs of SNS, SQS and Lambda, which serve an object from its own region",
	},
	{Setting: "subscription_id", arguments: "resource_group_name", Users: "azurerm_*", Targets: "azurerm_*", Source: azureIDs},
	{
		Setting: "subscription_id", Source: azureIDs,
		arguments: "virtual_network_name network_security_group_name route_table_name zone_name private_dns_zone_name",
		Users:     "azurerm_*",
		Targets:   "azurerm_virtual_network azurerm_network_security_group azurerm_route_table azurerm_dns_zone azurerm_private_dns_zone",
	},
	{
		Setting: "subscription_id", arguments: "ip_configuration.subnet_id network_interface_ids",
		Users:   "azurerm_network_interface azurerm_linux_virtual_machine azurerm_windows_virtual_machine",
		Targets: "azurerm_subnet azurerm_network_interface",
		Source:  "Azure's rule that a machine, its interfaces and their network share a subscription",
	},
	{
		Setting: "project", arguments: "network router", Source: "Compute Engine's API, which keeps a network's parts in its project",
		Users:   "google_compute_subnetwork google_compute_firewall google_compute_route google_compute_router google_compute_router_nat",
		Targets: "google_compute_network google_compute_router",
	},
	{
		Setting: "project", arguments: "instance", Users: "google_sql_database google_sql_user", Targets: "google_sql_database_instance",
		Source: googleIDs,
	},
	{
		Setting: "region", arguments: "router subnetwork", Source: "Compute Engine's API, whose routers and subnetworks are regional",
		Users:   "google_compute_router_* google_compute_address google_compute_forwarding_rule",
		Targets: "google_compute_router google_compute_subnetwork",
	},
}

// Boundaries returns the rows by the names of their arguments, each after any nested block's type and a dot.
var Boundaries = sync.OnceValue(func() map[string][]*Boundary {
	byArgument := map[string][]*Boundary{}
	for i := range boundaries {
		for argument := range strings.FieldsSeq(boundaries[i].arguments) {
			byArgument[argument] = append(byArgument[argument], &boundaries[i])
		}
	}
	return byArgument
})

package cloud

import (
	"strings"
	"sync"
)

// UniqueName says which argument names an object that can exist only once.
type UniqueName struct {
	// types share one space of names. They stand between spaces.
	types    string
	Argument string
	// Settings are those of the provider that choose where the name must be unique. A resource may set them too.
	Settings []string
	// Within are the arguments that do the same.
	Within []string
	// AnyCase means that letter case does not tell names apart.
	AnyCase bool
	Source  string
}

// Credentials stands for the settings of the aws provider that choose its account, which are all but a few.
const Credentials = "credentials"

// BesideCredentials are the arguments and blocks of the aws provider that do not choose its account.
var BesideCredentials = []string{"alias", "region", "version", "default_tags", "ignore_tags"}

func inAccount(types, source string, within ...string) UniqueName {
	return UniqueName{types, "name", []string{Credentials}, within, true, source}
}

func inRegion(types, argument, source string, within ...string) UniqueName {
	return UniqueName{types, argument, []string{Credentials, "region"}, within, false, source}
}

func (u UniqueName) inAnyCase() UniqueName {
	u.AnyCase = true
	return u
}

const azureNames = "Azure's naming rules and restrictions for resources"

func inAllOfAzure(types string) UniqueName {
	return UniqueName{types, "name", nil, nil, true, azureNames}
}

func inSubscription(types string, within ...string) UniqueName {
	return UniqueName{types, "name", []string{"subscription_id"}, within, true, azureNames}
}

func inGroup(types string, within ...string) UniqueName {
	return inSubscription(types, append(within, "resource_group_name")...)
}

const googleIDs = "the form of the type's id in the google provider's manual"

// inProject takes the settings and arguments between spaces.
func inProject(types, argument, settings, within string) UniqueName {
	return UniqueName{types, argument, strings.Fields("project " + settings), strings.Fields(within), false, googleIDs}
}

func uniqueNames() []UniqueName {
	return []UniqueName{
		inAccount("aws_iam_role", "IAM's CreateRole"),
		inAccount("aws_iam_user", "IAM's CreateUser"),
		inAccount("aws_iam_group", "IAM's CreateGroup"),
		inAccount("aws_iam_policy", "IAM's CreatePolicy"),
		inAccount("aws_iam_instance_profile", "IAM's CreateInstanceProfile"),
		inAccount("aws_iam_role_policy", "IAM's PutRolePolicy", "role"),
		inAccount("aws_iam_user_policy", "IAM's PutUserPolicy", "user"),
		{types: "aws_s3_bucket", Argument: "bucket", Source: "S3's CreateBucket"},
		inRegion("aws_lambda_function", "function_name", "Lambda's CreateFunction"),
		inRegion("aws_lambda_permission", "statement_id", "Lambda's AddPermission", "function_name", "qualifier"),
		inRegion("aws_dynamodb_table", "name", "DynamoDB's CreateTable"),
		inRegion("aws_sqs_queue", "name", "SQS's CreateQueue"),
		inRegion("aws_sns_topic", "name", "SNS's CreateTopic"),
		inRegion("aws_kinesis_stream", "name", "Kinesis's CreateStream"),
		inRegion("aws_sfn_state_machine", "name", "Step Functions' CreateStateMachine"),
		inRegion("aws_codebuild_project", "name", "CodeBuild's CreateProject"),
		inRegion("aws_glue_job", "name", "Glue's CreateJob"),
		inRegion("aws_glue_trigger", "name", "Glue's CreateTrigger"),
		inRegion("aws_ecr_repository", "name", "ECR's CreateRepository"),
		inRegion("aws_ecs_cluster", "name", "ECS's CreateCluster"),
		inRegion("aws_ecs_service", "name", "ECS's CreateService", "cluster"),
		inRegion("aws_eks_cluster", "name", "EKS's CreateCluster"),
		inRegion("aws_cloudwatch_log_group", "name", "CloudWatch Logs' CreateLogGroup"),
		inRegion("aws_cloudwatch_metric_alarm", "alarm_name", "CloudWatch's PutMetricAlarm"),
		inRegion("aws_cloudwatch_event_rule", "name", "EventBridge's PutRule", "event_bus_name"),
		inRegion("aws_secretsmanager_secret", "name", "Secrets Manager's CreateSecret"),
		inRegion("aws_ssm_parameter", "name", "Systems Manager's PutParameter"),
		inRegion("aws_kms_alias", "name", "KMS's CreateAlias"),
		inRegion("aws_db_instance aws_rds_cluster_instance", "identifier", "RDS's CreateDBInstance"),
		inRegion("aws_rds_cluster", "cluster_identifier", "RDS's CreateDBCluster"),
		inRegion("aws_db_subnet_group", "name", "RDS's CreateDBSubnetGroup"),
		inRegion("aws_db_parameter_group", "name", "RDS's CreateDBParameterGroup"),
		inRegion("aws_elasticache_replication_group", "replication_group_id", "ElastiCache's CreateReplicationGroup"),
		inRegion("aws_lb aws_alb", "name", "Elastic Load Balancing's CreateLoadBalancer"),
		inRegion("aws_lb_target_group aws_alb_target_group", "name", "Elastic Load Balancing's CreateTargetGroup"),
		inRegion("aws_lb_listener_rule aws_alb_listener_rule", "priority", "Elastic Load Balancing's CreateRule", "listener_arn"),
		inRegion("aws_security_group", "name", "EC2's CreateSecurityGroup", "vpc_id").inAnyCase(),
		inRegion("aws_key_pair", "key_name", "EC2's ImportKeyPair"),
		inRegion("aws_launch_template", "name", "EC2's CreateLaunchTemplate"),
		inRegion("aws_autoscaling_group", "name", "Auto Scaling's CreateAutoScalingGroup"),

		inAllOfAzure("azurerm_storage_account"),
		inAllOfAzure("azurerm_key_vault"),
		inAllOfAzure("azurerm_container_registry"),
		inAllOfAzure("azurerm_cosmosdb_account"),
		inAllOfAzure("azurerm_mssql_server"),
		inAllOfAzure("azurerm_redis_cache"),
		inAllOfAzure("azurerm_servicebus_namespace"),
		inAllOfAzure("azurerm_eventhub_namespace"),
		inAllOfAzure("azurerm_api_management"),
		inAllOfAzure("azurerm_data_factory"),
		inSubscription("azurerm_resource_group"),
		inSubscription("azurerm_key_vault_secret", "key_vault_id"),
		inSubscription("azurerm_mssql_database", "server_id"),
		inSubscription("azurerm_storage_container", "storage_account_name", "storage_account_id"),
		inGroup("azurerm_linux_web_app azurerm_windows_web_app azurerm_linux_function_app azurerm_windows_function_app"),
		inGroup("azurerm_linux_virtual_machine azurerm_windows_virtual_machine azurerm_virtual_machine"),
		inGroup("azurerm_virtual_network"),
		inGroup("azurerm_subnet", "virtual_network_name"),
		inGroup("azurerm_virtual_network_peering", "virtual_network_name"),
		inGroup("azurerm_public_ip"),
		inGroup("azurerm_network_interface"),
		inGroup("azurerm_network_security_group"),
		inGroup("azurerm_network_security_rule", "network_security_group_name"),
		inGroup("azurerm_route_table"),
		inGroup("azurerm_route", "route_table_name"),
		inGroup("azurerm_lb"),
		inGroup("azurerm_dns_zone"),
		inGroup("azurerm_private_dns_zone"),
		inGroup("azurerm_private_dns_zone_virtual_network_link", "private_dns_zone_name"),
		inGroup("azurerm_managed_disk"),
		inGroup("azurerm_kubernetes_cluster"),
		inGroup("azurerm_service_plan"),
		inGroup("azurerm_log_analytics_workspace"),
		inGroup("azurerm_application_insights"),
		inGroup("azurerm_user_assigned_identity"),

		{types: "google_storage_bucket", Argument: "name", Source: googleIDs},
		{types: "google_project", Argument: "project_id", Source: googleIDs},
		inProject("google_service_account", "account_id", "", ""),
		inProject("google_project_iam_custom_role", "role_id", "", ""),
		inProject("google_compute_network", "name", "", ""),
		inProject("google_compute_firewall", "name", "", ""),
		inProject("google_compute_route", "name", "", ""),
		inProject("google_compute_global_address", "name", "", ""),
		inProject("google_compute_health_check", "name", "", ""),
		inProject("google_compute_backend_service", "name", "", ""),
		inProject("google_compute_subnetwork", "name", "region", ""),
		inProject("google_compute_router", "name", "region", ""),
		inProject("google_compute_address", "name", "region", ""),
		inProject("google_compute_instance", "name", "zone", ""),
		inProject("google_compute_disk", "name", "zone", ""),
		inProject("google_container_cluster", "name", "zone", "location"),
		inProject("google_cloud_run_v2_service", "name", "", "location"),
		inProject("google_cloudfunctions2_function", "name", "region", "location"),
		inProject("google_artifact_registry_repository", "repository_id", "region", "location"),
		inProject("google_pubsub_topic", "name", "", ""),
		inProject("google_pubsub_subscription", "name", "", ""),
		inProject("google_sql_database_instance", "name", "", ""),
		inProject("google_sql_database", "name", "", "instance"),
		inProject("google_bigquery_dataset", "dataset_id", "", ""),
		inProject("google_bigquery_table", "table_id", "", "dataset_id"),
		inProject("google_secret_manager_secret", "secret_id", "", ""),
		inProject("google_kms_key_ring", "name", "", "location"),
		inProject("google_dns_managed_zone", "name", "", ""),
	}
}

// UniqueNames returns the rows by resource type.
var UniqueNames = sync.OnceValue(func() map[string]*UniqueName {
	byType := map[string]*UniqueName{}
	for _, row := range uniqueNames() {
		for typeName := range strings.FieldsSeq(row.types) {
			byType[typeName] = &row
		}
	}
	return byType
})

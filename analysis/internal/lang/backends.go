package lang

import "strings"

// backendArguments names the usual arguments of each type of backend, for completion.
// Any other is accepted too, as Terraform checks them only when it initialises one.
var backendArguments = map[string]string{
	"azurerm": `access_key client_certificate_password client_certificate_path client_id client_secret container_name environment key
		metadata_host msi_endpoint oidc_request_token oidc_request_url oidc_token oidc_token_file_path resource_group_name sas_token
		snapshot storage_account_name subscription_id tenant_id use_azuread_auth use_cli use_msi use_oidc`,
	"consul": "access_token address ca_file cert_file datacenter gzip http_auth key_file lock path scheme",
	"cos":    "accelerate acl bucket domain encrypt endpoint key prefix region secret_id secret_key security_token",
	"gcs": `access_token bucket credentials encryption_key impersonate_service_account impersonate_service_account_delegates
		kms_encryption_key prefix storage_custom_endpoint`,
	"http": `address client_ca_certificate_pem client_certificate_pem client_private_key_pem lock_address lock_method password retry_max
		retry_wait_max retry_wait_min skip_cert_verification unlock_address unlock_method update_method username`,
	"inmem": "lock_id",
	"kubernetes": `client_certificate client_key cluster_ca_certificate config_context config_context_auth_info config_context_cluster
		config_path config_paths host in_cluster_config insecure labels namespace password secret_suffix token username`,
	"local": "path workspace_dir",
	"oci": `auth bucket config_file_profile fingerprint key kms_key_id namespace private_key private_key_password private_key_path region
		tenancy_ocid user_ocid workspace_key_prefix`,
	"oss": `access_key acl bucket ecs_role_name encrypt endpoint key prefix profile region secret_key security_token shared_credentials_file
		sts_endpoint tablestore_endpoint tablestore_table`,
	"pg":     "conn_str schema_name skip_index_creation skip_schema_creation skip_table_creation",
	"remote": "hostname organization token",
	"s3": `access_key acl allowed_account_ids bucket custom_ca_bundle dynamodb_table encrypt forbidden_account_ids http_proxy https_proxy
		insecure key kms_key_id max_retries no_proxy profile region retry_mode secret_key shared_config_files shared_credentials_files
		skip_credentials_validation skip_metadata_api_check skip_region_validation skip_requesting_account_id skip_s3_checksum
		sse_customer_key token use_dualstack_endpoint use_fips_endpoint use_lockfile use_path_style workspace_key_prefix`,
}

// RemovedBackends are the types that Terraform no longer has since 1.3, or earlier.
var RemovedBackends = []string{"artifactory", "atlas", "azure", "etcd", "etcdv3", "manta", "swift"}

func backends() map[string]*Body {
	role := blocks{"assume_role": {Body: settingsNamed("", nil)}}
	// JSON writes these like object arguments.
	nested := map[string]blocks{
		"cos": role, "oss": role,
		"kubernetes": {"exec": {Body: settingsNamed("api_version args command env", nil)}},
		"remote":     {"workspaces": {Body: settingsNamed("name prefix", nil)}},
	}
	bodies := map[string]*Body{}
	for name, arguments := range backendArguments {
		bodies[name] = settingsNamed(arguments, nested[name])
	}
	return bodies
}

var setting = &Arg{Type: anything, Use: Setting}

// settingsNamed returns a body that takes any setting, and lists those that are named.
func settingsNamed(names string, nested blocks) *Body {
	body := &Body{Args: args{}, Rest: setting, Open: true, Blocks: nested}
	for name := range strings.FieldsSeq(names) {
		body.Args[name] = setting
	}
	return body
}

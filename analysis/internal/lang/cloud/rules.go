package cloud

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tfls/analysis/types"
)

// APIRule says what a resource needs in some case, though validate accepts it without.
type APIRule struct {
	// Block is the type of nested block that the rule is about, or "" for the resource's own body.
	Block       string
	When, Needs []Test
	Source      string
}

// Test is a condition on an argument or a nested block. One that is left out counts as null.
type Test struct {
	Name string
	// Words state the condition in a message.
	Words string
	// Judge says whether the condition holds for a value, if that can be told.
	Judge func(*types.Type) (holds, known bool)
}

// set cannot judge an empty string, which many providers take for none.
func set(name string) Test {
	return Test{name, name, func(value *types.Type) (bool, bool) {
		written, isConstant := value.AsString()
		return !value.IsNull(), value.IsNull() || value.IsNotNull() && (!isConstant || written != "")
	}}
}

func unset(name string) Test {
	return Test{name, "no " + name, func(value *types.Type) (bool, bool) { return value.IsNull(), value.IsNull() || value.IsNotNull() }}
}

func text(name, words string, holds func(string) bool) Test {
	return Test{name, words, func(value *types.Type) (bool, bool) {
		written, known := value.AsString()
		return known && holds(written), known && written != "" || value.IsNull()
	}}
}

func is(name string, values ...string) Test {
	shown := slices.Clone(values)
	for i, value := range shown {
		if value != "true" && value != "false" && strings.Trim(value, "0123456789") != "" {
			shown[i] = strconv.Quote(value)
		}
	}
	return text(name, name+" = "+strings.Join(shown, " or "), func(written string) bool {
		return slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, written) })
	})
}

// byDefault makes a test hold where its argument is left out.
func byDefault(t Test) Test {
	return Test{t.Name, t.Words, func(value *types.Type) (bool, bool) {
		holds, known := t.Judge(value)
		return holds || value.IsNull(), known
	}}
}

func endsWith(name, suffix string) Test {
	return text(name, fmt.Sprintf("a %s that ends in %s", name, suffix), func(written string) bool { return strings.HasSuffix(written, suffix) })
}

func has(name, element string) Test {
	return Test{name, fmt.Sprintf("%q in %s", element, name), func(value *types.Type) (bool, bool) {
		items, _ := value.Items()
		found := slices.ContainsFunc(items, func(item *types.Type) bool {
			written, _ := item.AsString()
			return written == element
		})
		return found, found
	}}
}

func twoOrMore(name string) Test {
	return Test{name, "two or more " + name, func(value *types.Type) (bool, bool) {
		length, known := value.Length()
		return length > 1, known && length > 0 // with none, another argument may give them
	}}
}

// mebibytes allows a size from a range in steps, or one of some others. It cannot judge a size with a unit.
func mebibytes(name string, least, most, step int, others ...int) Test {
	words := fmt.Sprintf("%s from %d to %d in steps of %d", name, least, most, step)
	for _, other := range others {
		words += fmt.Sprintf(", or %d", other)
	}
	return Test{name, words, func(value *types.Type) (bool, bool) {
		written, _ := value.AsString()
		size, err := strconv.Atoi(written)
		return least <= size && size <= most && size%step == 0 || slices.Contains(others, size), err == nil
	}}
}

func all(tests ...Test) []Test { return tests }

func rule(source string, when []Test, needs ...Test) APIRule {
	return APIRule{When: when, Needs: needs, Source: source}
}

func (r APIRule) in(block string) APIRule {
	r.Block = block
	return r
}

// APIRules returns the rules by resource type.
var APIRules = sync.OnceValue(func() map[string][]APIRule {
	const (
		task    = "ECS's RegisterTaskDefinition"
		azurerm = "the azurerm provider's manual"
		google  = "the google provider's manual"
	)
	fargate := has("requires_compatibilities", "FARGATE")
	fargateSize := func(cpu string, least, most, step int, others ...int) APIRule {
		return rule(task, all(is("cpu", cpu), fargate), mebibytes("memory", least, most, step, others...))
	}
	fifo := func(source, flag string) []APIRule {
		return []APIRule{
			rule(source, all(is(flag, "true")), byDefault(endsWith("name", ".fifo"))),
			rule(source, all(endsWith("name", ".fifo")), is(flag, "true")),
		}
	}
	rules := map[string][]APIRule{
		"aws_ecs_task_definition": {
			rule(task, all(fargate), is("network_mode", "awsvpc"), set("cpu"), set("memory")),
			fargateSize("256", 1024, 2048, 1024, 512),
			fargateSize("512", 1024, 4096, 1024),
			fargateSize("1024", 2048, 8192, 1024),
			fargateSize("2048", 4096, 16384, 1024),
			fargateSize("4096", 8192, 30720, 1024),
			fargateSize("8192", 16384, 61440, 4096),
			fargateSize("16384", 32768, 122880, 8192),
		},
		"aws_ecs_service": {rule("ECS's CreateService", all(is("launch_type", "FARGATE"), unset("deployment_controller")),
			set("network_configuration"), byDefault(is("scheduling_strategy", "REPLICA")))},
		"aws_lambda_function": {rule("Lambda's CreateFunction", all(byDefault(is("package_type", "Zip"))), set("handler"), set("runtime"))},
		"aws_dynamodb_table": {rule("DynamoDB's CreateTable",
			all(byDefault(is("billing_mode", "PROVISIONED")), set("hash_key"), unset("restore_source_name"), unset("restore_source_table_arn")),
			set("read_capacity"), set("write_capacity"))},
		"aws_sqs_queue":   fifo("SQS's CreateQueue", "fifo_queue"),
		"aws_sns_topic":   fifo("SNS's CreateTopic", "fifo_topic"),
		"aws_ebs_volume":  {rule("EC2's CreateVolume", all(is("type", "io1", "io2")), set("iops"))},
		"aws_db_instance": {rule("RDS's CreateDBInstance", all(is("storage_type", "io1", "io2"), unset("replicate_source_db")), set("iops"))},
		"aws_eks_cluster": {rule("EKS's CreateCluster", nil, twoOrMore("subnet_ids")).in("vpc_config")},
		"aws_lb": {rule("Elastic Load Balancing's CreateLoadBalancer",
			all(byDefault(is("load_balancer_type", "application")), unset("customer_owned_ipv4_pool")), twoOrMore("subnets"))},
		"aws_lb_listener": {rule("Elastic Load Balancing's CreateListener", all(is("protocol", "HTTPS", "TLS")), set("certificate_arn"))},
		"aws_lb_target_group": {rule("Elastic Load Balancing's CreateTargetGroup",
			all(byDefault(is("target_type", "instance", "ip", "alb"))), set("port"), set("protocol"), set("vpc_id"))},

		"azurerm_public_ip": {rule(azurerm, all(is("sku", "Standard", "StandardV2")), is("allocation_method", "Static"))},
		"azurerm_linux_virtual_machine": {
			rule(azurerm, all(set("admin_password"), unset("admin_ssh_key")), is("disable_password_authentication", "false")),
			rule(azurerm, all(is("disable_password_authentication", "false")), set("admin_password")),
		},
		"azurerm_storage_account": {rule(azurerm, all(is("account_kind", "BlockBlobStorage", "FileStorage")), is("account_tier", "Premium"))},
		"azurerm_managed_disk": {
			rule(azurerm, all(is("create_option", "Empty")), set("disk_size_gb")),
			rule(azurerm, all(is("create_option", "Copy", "Restore")), set("source_resource_id")),
			rule(azurerm, all(is("create_option", "Import", "ImportSecure")), set("source_uri"), set("storage_account_id")),
		},
		"azurerm_lb_probe": {rule(azurerm, all(is("protocol", "Http", "Https")), set("request_path"))},
		"azurerm_redis_cache": {
			rule(azurerm, all(is("sku_name", "Premium")), is("family", "P")),
			rule(azurerm, all(is("sku_name", "Basic", "Standard")), is("family", "C")),
		},
		"azurerm_container_registry": {rule(azurerm, all(set("georeplications")), is("sku", "Premium"))},

		"google_compute_instance": {rule(google, all(is("preemptible", "true")), is("automatic_restart", "false")).in("scheduling")},
		"google_compute_firewall": {rule(google, all(is("direction", "INGRESS"), unset("source_tags"), unset("source_service_accounts")),
			set("source_ranges"))},
		"google_container_cluster": {rule(google, all(is("remove_default_node_pool", "true"), unset("node_pool")), set("initial_node_count"))},
	}
	for _, suffix := range [...]string{"", "_listener", "_target_group"} {
		rules["aws_alb"+suffix] = rules["aws_lb"+suffix]
	}
	return rules
})

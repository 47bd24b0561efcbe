package cloud

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"tfls/analysis/internal/lazy"
)

// ManagedPolicies are the ARNs of the policies that AWS provides, and AzureRoles the names of Azure's built-in roles.
var (
	ManagedPolicies = builtIn("managed policy", "managed-policies")
	AzureRoles      = builtIn("built-in role", "azure-roles")
)

func judgedBy(fault func(text string) string) func() *Shape {
	return always(oneOrMany(Shape{Fault: fault}))
}

// refusing returns a shape whose strings must not match a pattern.
func refusing(pattern, fault string) func() *Shape {
	compiled := lazy.Regexp(pattern)
	return judgedBy(func(text string) string {
		if compiled().MatchString(text) {
			return fault
		}
		return ""
	})
}

// valueRows are for plain strings that a provider passes on and the cloud refuses.
var valueRows = []argumentRow{
	{names: "policy_arn policy_arns managed_policy_arn managed_policy_arns permissions_boundary", types: "aws_iam_* aws_ssoadmin_*",
		shape: namesOf(ManagedPolicies)},
	{names: "arn", types: "aws_iam_policy", shape: namesOf(ManagedPolicies)},
	{names: "role_definition_name", types: "azurerm_role_assignment", shape: namesOf(AzureRoles)},
	{names: "schedule_expression", types: "aws_cloudwatch_event_rule", shape: judgedBy(ruleScheduleFault)},
	{names: "schedule_expression", types: "aws_scheduler_schedule", shape: judgedBy(cronFault)},
	{names: "schedule", types: "aws_backup_plan aws_glue_trigger aws_glue_crawler", shape: judgedBy(cronFault)},
	{names: "records", types: "aws_route53_record", beside: "CNAME", shape: judgedBy(aliasFault)},
	{names: "records", types: "aws_route53_record", beside: "A",
		shape: refusing(`^[\w.-]+\.[a-z]+\.?$`, "an A record holds an IP address, not a name")},
	{names: "name", types: "aws_ssm_parameter", shape: refusing(`^[\w.-]+/`, "the name of a parameter in a hierarchy must start with a slash")},
	{
		names: "parameter_group_name", types: "aws_elasticache_*",
		shape: refusing(`^default\.(redis[7-9]|valkey\d+)\.[x\d]`, "from release 7 on, a default parameter group has the major version alone, as in default.redis7"),
	},
	{
		names: "subject", types: "azurerm_key_vault_certificate",
		shape: refusing(`^[^=]*$`, "a certificate's subject must be a distinguished name, such as CN=example.com"),
	},
	{
		names: "permissions", types: "google_project_iam_custom_role",
		shape: refusing(`^resourcemanager\.(projects\.(list|create)$|folders\.)`, "only an organization's custom role can have this permission"),
	},
}

func aliasFault(text string) string {
	if _, err := netip.ParseAddr(text); err == nil {
		return "a CNAME record holds a name, not an IP address"
	}
	return ""
}

var rate = lazy.Regexp(`^rate\((\d+) (?:minute|hour|day)(s?)\)$`)

func ruleScheduleFault(text string) string {
	if parts := rate().FindStringSubmatch(text); parts != nil && (parts[1] == "1") != (parts[2] == "") {
		return "the unit of a rate is singular for 1, and plural for any other number"
	}
	return cronFault(text)
}

var cronFields = [...]struct {
	noun        string
	least, most int
}{{"minute", 0, 59}, {"hour", 0, 23}, {"day of the month", 1, 31}, {"month", 1, 12}, {"day of the week", 1, 7}, {"year", 1970, 2199}}

// cronFault judges an expression in the form that EventBridge and other services of AWS share.
func cronFault(text string) string {
	inner, isCron := strings.CutPrefix(text, "cron(")
	if !isCron {
		return ""
	}
	fields := strings.Fields(strings.TrimSuffix(inner, ")"))
	if len(fields) != len(cronFields) {
		return "a cron expression of AWS has six fields, from the minute to the year"
	}
	for i, field := range cronFields {
		for item := range strings.SplitSeq(fields[i], ",") {
			bounds, _, hasStep := strings.Cut(item, "/")
			for bound := range strings.SplitSeq(bounds, "-") {
				number, err := strconv.Atoi(bound)
				if err == nil && (number < field.least && !hasStep || number > field.most) {
					return fmt.Sprintf("the %s in a cron expression must be from %d to %d", field.noun, field.least, field.most)
				}
			}
		}
	}
	if fields[2] != "?" && fields[4] != "?" {
		return "in a cron expression of AWS, the day of the month or the day of the week must be ?"
	}
	return ""
}

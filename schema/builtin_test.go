package schema

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/pack"
)

func mustAddress(t testing.TB, source string) Address {
	t.Helper()
	address, err := ParseAddress(source)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

// reopen returns a built-in schema with nothing decoded yet.
func reopen(t testing.TB, data string) *Provider {
	t.Helper()
	contents, err := pack.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	return &Provider{source: contents}
}

// walk visits each distinct block under root once.
func walk(root *Block, seen map[*Block]bool, visit func(*Block)) {
	if seen[root] {
		return
	}
	seen[root] = true
	visit(root)
	for _, attribute := range root.Attributes {
		if attribute.Nested != nil {
			walk(attribute.Nested.Block, seen, visit)
		}
	}
	for _, nested := range root.Blocks {
		walk(nested.Block, seen, visit)
	}
}

func TestBuiltInPacksAreSoundAndHoldNoProse(t *testing.T) {
	for i, provider := range BuiltInProviders() {
		if _, err := pack.OpenChecked([]byte(*builtIns[i].data)); err != nil {
			t.Errorf("%s: %v", provider.Address, err)
		}
		if provider.Address.Name != builtIns[i].name || isVersion(provider.Version) == provider.Address.isCore() {
			t.Errorf("the %s pack is labelled %s %q", builtIns[i].name, provider.Address, provider.Version)
		}
		if err := provider.decodeAll(); err != nil {
			t.Fatal(err)
		}
		prose := ""
		for kind := Config; kind <= Identity; kind++ {
			for _, name := range provider.Names(kind) {
				walk(provider.Block(kind, name), map[*Block]bool{}, func(block *Block) {
					prose += block.Description
					for _, attribute := range block.Attributes {
						prose += attribute.Description
					}
				})
			}
		}
		for _, name := range provider.FunctionNames() {
			prose += provider.Function(name).Description
		}
		if prose != "" {
			t.Errorf("%s holds prose: %.80s", provider.Address, prose)
		}
	}
}

func TestManualListsTheBuiltInVersions(t *testing.T) {
	manual := string(readFile(t, "../docs/schemas.md"))
	for _, provider := range BuiltInProviders() {
		row := fmt.Sprintf("| `%s` | %s |", provider.Address.Name, provider.Version)
		if !provider.Address.isCore() && !strings.Contains(manual, row) {
			t.Errorf("docs/schemas.md lacks %s", row)
		}
	}
}

func TestBuiltInFacts(t *testing.T) {
	aws, core := builtInProvider(mustAddress(t, "aws")), builtInProvider(mustAddress(t, "terraform"))
	arn := aws.Block(Resource, "aws_vpc").Attributes["arn"]
	root := aws.Block(Resource, "aws_instance").Blocks["root_block_device"]
	for fact, holds := range map[string]bool{
		"a computed attribute": arn.Type == cty.String && arn.Computed && !arn.Optional,
		"a nested block":       root.Nesting == List && root.MaxItems == 1 && root.Block.Attributes["iops"].Type == cty.Number,
		"a deprecated flag":    aws.Block(Resource, "aws_s3_bucket").Attributes["acl"].Deprecated,
		"a write-only flag":    aws.Block(Resource, "aws_db_instance").Attributes["password_wo"].WriteOnly,
		"the configuration":    aws.Block(Config, "").Attributes["region"].Optional,
		"a data source":        aws.Block(DataSource, "aws_availability_zones").Attributes["names"].Type.Equals(cty.List(cty.String)),
		"an ephemeral":         aws.Block(Ephemeral, "aws_secretsmanager_secret_version").Attributes["secret_string"].Sensitive,
		"an action":            aws.Block(Action, "aws_lambda_invoke").Attributes["function_name"].Required,
		"an identity":          aws.Block(Identity, "aws_s3_bucket").Attributes["bucket"].Required,
		"a function":           aws.Function("arn_parse").Returns.HasAttribute("region"),
		"absent names":         aws.Block(Resource, "aws_vp") == nil && aws.Block(Action, "aws_vpc") == nil && aws.Function("zz") == nil,
		"sorted names":         slices.IsSorted(aws.Names(Resource)) && len(aws.Names(Resource)) > 1500,
		"terraform_data":       core.Block(Resource, "terraform_data").Attributes["input"].Type == cty.DynamicPseudoType,
		"remote state":         core.Block(DataSource, "terraform_remote_state").Attributes["backend"].Required,
		"core functions":       slices.Contains(core.FunctionNames(), "encode_tfvars"),
	} {
		if !holds {
			t.Errorf("wrong: %s", fact)
		}
	}
}

func TestEqualBlocksShareOnePointer(t *testing.T) {
	distinct := map[*Block]bool{}
	walk(reopen(t, awsPack).Block(Resource, "aws_wafv2_web_acl"), distinct, func(*Block) {})
	if len(distinct) < 20 || len(distinct) > 500 {
		t.Errorf("%d distinct blocks in a type that unfolds to many thousands", len(distinct))
	}
}

func TestConcurrentCallersGetOnePointer(t *testing.T) {
	aws := reopen(t, awsPack)
	blocks := make([]*Block, 8)
	var group sync.WaitGroup
	for i := range blocks {
		group.Go(func() { blocks[i] = aws.Block(Resource, "aws_instance") })
	}
	group.Wait()
	if distinct := slices.Compact(blocks); len(distinct) != 1 || distinct[0] == nil {
		t.Errorf("got %v", distinct)
	}
}

func BenchmarkOpenAndDecode30(b *testing.B) {
	names := []string{
		"aws_vpc", "aws_subnet", "aws_route", "aws_route_table", "aws_route_table_association", "aws_eip",
		"aws_nat_gateway", "aws_internet_gateway", "aws_network_acl", "aws_network_acl_rule", "aws_flow_log",
		"aws_security_group", "aws_default_vpc", "aws_vpc_endpoint", "aws_vpn_gateway", "aws_db_subnet_group",
		"aws_iam_role", "aws_iam_policy", "aws_cloudwatch_log_group", "aws_kms_key", "aws_s3_bucket", "aws_instance",
		"aws_launch_template", "aws_autoscaling_group", "aws_eks_cluster", "aws_db_instance", "aws_lambda_function",
		"aws_lb", "aws_lb_listener", "aws_ecs_service",
	}
	b.ReportAllocs()
	for b.Loop() {
		aws := reopen(b, awsPack)
		for _, name := range names {
			if aws.Block(Resource, name) == nil {
				b.Fatal("no " + name)
			}
		}
	}
}

package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"tfls/schema/internal/pack"
	"tfls/schema/internal/record"
)

func mustAddress(t testing.TB, source string) Address {
	t.Helper()
	address, err := ParseAddress(source)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

// reopen returns a schema with nothing decoded yet.
func reopen(t testing.TB, data string) *Provider {
	t.Helper()
	contents, err := pack.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	return &Provider{source: contents}
}

func newestBuiltIn(address Address) *Provider {
	if address.isCore() {
		return coreProvider()
	}
	return builtInAt(address).newest()
}

// reopenNewest is reopen for a built-in pack.
func reopenNewest(t testing.TB, data string) *Provider {
	t.Helper()
	series, err := pack.OpenSeries(data)
	if err != nil {
		t.Fatal(err)
	}
	return &Provider{source: pack.Release{Series: series, Index: len(series.Versions) - 1}}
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
	for i := range builtIns {
		known := builtIns[i].open()
		if _, err := pack.OpenChecked([]byte(*known.data)); err != nil {
			t.Errorf("%s: %v", known.name, err)
		}
		if known.newest().Address.Name != known.name {
			t.Errorf("the %s pack is labelled %s", known.name, known.newest().Address)
		}
		for _, version := range known.final {
			if !slices.Contains(known.series.Versions, version) {
				t.Errorf("%s %s is listed as final, but is not built in", known.name, version)
			}
		}
		if prose := proseOf(t, known.series); prose != "" {
			t.Errorf("%s holds prose: %.80s", known.name, prose)
		}
	}
}

// proseOf decodes each distinct record of every release.
func proseOf(t *testing.T, series *pack.Series) (prose string) {
	t.Helper()
	each := func(section byte, read func([]byte) error) {
		names, _ := series.Index(section)
		for _, name := range names {
			variants, err := series.Variants(section, name)
			for _, variant := range variants {
				err = errors.Join(err, read(variant.Record))
			}
			if err != nil {
				t.Fatalf("%s: %s: %v", series.Address, name, err)
			}
		}
	}
	for kind := Config; kind <= ListResource; kind++ {
		each(byte(kind), func(data []byte) error {
			root, err := decodeBlock(data)
			if err != nil {
				return err
			}
			walk(root, map[*Block]bool{}, func(block *Block) {
				prose += block.Description
				for _, attribute := range block.Attributes {
					prose += attribute.Description
				}
			})
			return nil
		})
		each(record.Messages+byte(kind), func(data []byte) error { return fmt.Errorf("a deprecation message: %s", data) })
	}
	each(record.Functions, func(data []byte) error {
		function, err := decodeFunction(data)
		if err == nil {
			prose += function.Description
		}
		return err
	})
	return prose
}

func TestManualListsTheBuiltInVersions(t *testing.T) {
	manual := string(readFile(t, "../docs/schemas.md"))
	for i := range builtIns {
		known := builtIns[i].open()
		row := fmt.Sprintf("| `%s` | %s |", known.newest().Address.canonical(), strings.Join(known.series.Versions, ", "))
		if !strings.Contains(manual, row) {
			t.Errorf("docs/schemas.md lacks %s", row)
		}
	}
}

func TestBuiltInFacts(t *testing.T) {
	aws, core := newestBuiltIn(mustAddress(t, "aws")), newestBuiltIn(mustAddress(t, "terraform"))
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
	walk(reopenNewest(t, awsPack).Block(Resource, "aws_wafv2_web_acl"), distinct, func(*Block) {})
	if len(distinct) < 20 || len(distinct) > 500 {
		t.Errorf("%d distinct blocks in a type that unfolds to many thousands", len(distinct))
	}
}

func TestConcurrentCallersGetOnePointer(t *testing.T) {
	aws := reopenNewest(t, awsPack)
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
		aws := reopenNewest(b, awsPack)
		for _, name := range names {
			if aws.Block(Resource, name) == nil {
				b.Fatal("no " + name)
			}
		}
	}
}

package manual

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfls/schema"
)

// The pages write ' for a backquote.
func TestParagraphs(t *testing.T) {
	for _, c := range []struct {
		page string
		want map[string]string
	}{
		{`---
title: x
---

# Resource: acme_box

~> **Note:** Be careful.

Makes
a box.

## Example Usage

* 'name' - Not this.

## Argument Reference

The following arguments are required:

* 'name' - (Required) Of the box.
* 'disk' - (Optional) See [Storage Devices](#storage-devices).
* 'member/members' - (Required only by a binding) Who.

-> **Note:** Or a group.

### Network Interfaces

* 'name' - (Optional) Of the card.

### Storage Devices

* 'name' - Of the disk.

## Attribute Reference

* 'lid.0.size' - How wide.
`, map[string]string{
			"": "Makes\na box.", "name": "Of the box.", "network_interface.name": "Of the card.", "disk.name": "Of the disk.", "lid.size": "How wide.",
			"members": "(Required only by a binding) Who.\n\n**Note:** Or a group.", "lid.name": "", "size": "",
		}},
		{`## Arguments Reference

* 'in' -
  (Optional)
  Inwards.
  Structure is [documented below](#nested_in).

<a name="nested_in"></a>The 'in' block supports:

* 'rule' - A rule.
  * 'port' - (Optional) In a list.

---

A 'rule' block of 'out' supports the following:

* 'port' - Outwards.

If 'mode' is set, the following is valid too:

* 'speed' - Fast.
`, map[string]string{"in": "Inwards.", "in.rule.port": "In a list.", "out.rule.port": "Outwards.", "out.rule.speed": "Fast."}},
		{`## Schema

### Optional

- 'name' (String, Sensitive) Top.
- 'spec' (Block List, Min: 1, Max: 1) (see [below for nested schema](#nestedblock--spec))

<a id="nestedblock--spec"></a>
### Nested Schema for 'spec.port'

Optional:

- 'name' (List of String) Inner.
`, map[string]string{"name": "Top.", "spec": "", "spec.port.name": "Inner.", "port.name": ""}},
	} {
		text := strings.ReplaceAll(c.page, "'", "`")
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			page := parse(saved)
			for path, want := range c.want {
				got := page.Argument(strings.Split(path, ".")...)
				if path == "" {
					got = page.Summary
				}
				if got != want {
					t.Errorf("%s is %q, want %q", path, got, want)
				}
			}
		}
	}
}

// What a user has cached must open in every later release.
func TestVersion1Opens(t *testing.T) {
	cache := t.TempDir()
	dir := filepath.Join(cache, "docs", "v1", "acme", "box")
	for _, release := range []string{"1.2.0", "1.10.0"} {
		archive, err := zipped(map[string][]byte{
			"resources/iam.md": []byte("# IAM\n\nAccess in " + release),
			"index.json":       []byte(`{"resources/box_iam_member":"resources/iam.md"}`),
		})
		if err != nil || os.MkdirAll(dir, 0o755) != nil || os.WriteFile(filepath.Join(dir, release+".zip"), archive, 0o644) != nil {
			t.Fatal("cannot write the archive")
		}
	}
	for wanted, nearest := range map[string]string{"1.2.0": "1.2.0", "1.3.0": "1.10.0", "2.0.0": "1.10.0", "": "1.10.0"} {
		page := Find(cache, schema.Address{Namespace: "acme", Name: "box"}, wanted, schema.Resource, "box_iam_member")
		if page == nil || page.Summary != "Access in "+nearest {
			t.Errorf("%q finds %+v", wanted, page)
		}
	}
	if Find(cache, schema.Address{Host: "private.test", Namespace: "acme", Name: "box"}, "", schema.Resource, "box_iam") != nil {
		t.Error("a private provider gets the manual of its public namesake")
	}
}

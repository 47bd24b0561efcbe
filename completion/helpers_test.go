package completion_test

import (
	"slices"
	"strings"
	"testing"

	"tfls/analysis/analysistest"
	"tfls/completion"
)

// declarations stand beside the file of every case.
const declarations = `-- declarations.tf --
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", configuration_aliases = [aws.passed] }
  }
}
provider "aws" { alias = "west" }
variable "region" {
  type        = string
  description = "Where it *runs*."
}
variable "size" { type = number }
variable "zones" { type = list(string) }
variable "on" { type = bool }
variable "server" { type = object({ host = string, port = number, tls = optional(object({ cert = string })) }) }
variable "rules" { type = map(object({ port = number, peers = list(object({ cidr = string })) })) }
locals {
  tags = { team = "a", "cost $centre" = "b" }
}
resource "aws_vpc" "main" {}
resource "aws_subnet" "counted" {
  count  = var.size
  vpc_id = "v"
}
resource "aws_eip" "keyed" { for_each = var.rules }
data "aws_region" "current" {}
module "net" {
  source = "./modules/net"
  cidr   = "c"
  ports  = []
}
-- modules/net/main.tf --
variable "cidr" { type = string }
variable "ports" { type = list(number) }
variable "limits" {
  type    = object({ cpu = number, memory = optional(number) })
  default = null
}
resource "aws_vpc" "inner" {}
output "vpc" { value = aws_vpc.inner }
output "summary" { value = { cidr = var.cidr } }
`

// result is a list, and the text that it was asked for in.
type result struct {
	*completion.List
	t    *testing.T
	text string
}

// complete completes at the cursor of an archive, whose first file is main.tf unless it has a header.
func complete(t *testing.T, archive string) result {
	t.Helper()
	if !strings.HasPrefix(archive, "-- ") {
		archive = "-- main.tf --\n" + archive
	}
	return completeAlone(t, declarations+archive)
}

func completeAlone(t *testing.T, archive string) result {
	t.Helper()
	p := analysistest.Write(t, archive)
	snapshot := p.Snapshot()
	list, err := completion.At(t.Context(), snapshot, p.Cursor.Path, p.Cursor.Span.Start)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := snapshot.Text(p.Cursor.Path)
	return result{list, t, text}
}

func (r result) labels() (labels []string) {
	for _, c := range r.Candidates {
		labels = append(labels, c.Label)
	}
	return labels
}

func (r result) find(label string) completion.Candidate {
	r.t.Helper()
	i := slices.Index(r.labels(), label)
	if i < 0 {
		r.t.Fatalf("%q is not among %q", label, r.labels())
	}
	return r.Candidates[i]
}

// accept returns the file once a candidate is taken as plain text.
func (r result) accept(label string) string {
	r.t.Helper()
	c := r.find(label)
	return strings.TrimSuffix(r.text[:c.Replace.Start]+c.Insert+r.text[c.Replace.End:], "\n")
}

// expect checks the labels against words: "a" is offered, "-a" is not, "^a" is first,
// and "=" means that nothing is offered but what the words name.
func (r result) expect(words string) {
	r.t.Helper()
	labels, named := r.labels(), 0
	for word := range strings.FieldsSeq(words) {
		holds := true
		switch word[0] {
		case '=':
		case '-':
			holds = !slices.Contains(labels, word[1:])
		case '^':
			holds, named = slices.Index(labels, word[1:]) == 0, named+1
		default:
			holds, named = slices.Contains(labels, word), named+1
		}
		if !holds {
			r.t.Errorf("%s does not hold for %q", word, labels[:min(len(labels), 30)])
		}
	}
	if strings.HasPrefix(words, "=") && named != len(labels) {
		r.t.Errorf("want only %s, got %q", words, labels[:min(len(labels), 30)])
	}
}

// offers runs cases that are each an archive and the words to expect.
func offers(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		t.Run(c[0], func(t *testing.T) { complete(t, c[0]).expect(c[1]) })
	}
}

func inLocal(expr string) string { return "locals {\n  x = " + expr + "\n}" }

func inResource(body string) string { return "resource \"aws_instance\" \"web\" {\n  " + body + "\n}" }

func inJSON(text string) string { return "-- main.tf.json --\n" + text }

func inJSONResource(body string) string {
	return inJSON(`{"resource": {"aws_instance": {"web": {` + body + `}}}}`)
}

package probe

import (
	"regexp"
	"slices"
	"strings"

	"tfls/schema/rule"
)

// family is a set of formats that one kind of message suggests, strictest first.
// Its samples lie on both sides of each format.
type family struct {
	lead             func() *regexp.Regexp
	formats, samples []string
}

func newFamily(lead, formats string, samples ...string) family {
	return family{lazyRegexp(lead), strings.Fields(formats), samples}
}

var families = []family{
	newFamily(`invalid ARN|valid ARN|as an ARN`, "checked-arn arn",
		sampleARN, "arn:aws:iam::12345:role/name", "arn:zq:iam::123456789012:role/name", "ARN"+sampleARN[3:], "arn:aws:iam"),
	newFamily(`(?i)AWS account ID`, "aws-account", "123456789012", "12345678901", "self", "aws", "amazon"),
	newFamily(`AWS Region`, "aws-region", "eu-west-1", "EU-WEST-1", "eu-west", "eu-west-1a", "global", "aws-global"),
	newFamily(`ddd:hh24:mi-ddd`, "weekly-window", "mon:03:00-mon:04:30", "mon:03:00", "mon:3:00-mon:4:30", "mox:03:00-mon:04:30", "mon:25:00-mon:26:00"),
	newFamily(`"hh24:mi-hh24`, "daily-window", "03:00-04:30", "03:00", "3:00-4:30", "25:00-26:00"),
	newFamily(`IAM members must`, "iam-member", "user:name@example.com", "name@example.com", "allUsers", "ALLUSERS", "Projectx"),
	newFamily(`CIDR|\bIP(?i:v4)?\b`, "ipv4 ip ipv4-network network cidr ip-or-cidr ip-cidr-or-range dotted-quad",
		"10.0.0.0/24", "10.0.0.1/24", "10.0.0.0/16", "10.0.0.1/16", "10.0.0.0/28", "10.0.0.1/28", "10.0.0.1", "2001:db8::/56", "2001:db8::1/56",
		"2001:db8::1", "10.0.300.0/24", "10.0.0.300", "10.0.0.0/33", "10.0.0.1-10.0.0.9", "10.0.0.1,10.0.0.9", "10.0.0.1:80", "example.com"),
	newFamily(`JSON|looking for beginning of value`, "json", "{}", `{"a":"b"}`, "[]", `{"a":"b",}`, "{} x", "a: b", `{"a":<b>}`, "{", "."),
	newFamily(`(?i)\b[UG]UID\b`, "uuid", sampleUUID, "{"+sampleUUID+"}", strings.ReplaceAll(sampleUUID, "-", ""), sampleUUID+"0", "x"+sampleUUID[1:]),
	newFamily(`RFC ?3339|2006-01-02T15:04:05Z07:00`, "time",
		"2030-01-02T15:04:05Z", "2030-01-02", "2030-01-02T15:04:05", "2030-01-02T15:04Z", "2030-01-02 15:04:05Z", "1h", "now"),
	newFamily(`(?i)period mark|ISO ?8601 duration`, "iso-duration", "PT5M", "PT1H", "P1D", "P30D", "pt5m", "PT5X", "PT5", "5M", "P5H", "PT1D"),
	newFamily(`(?i)invalid duration|(a|time) duration`, "duration", "30s", "15m", "1h", "24h", "10", "1d", "PT1H", "1H"),
	newFamily(`to have a host|to be a valid url`, "url", "https://example.com", "http://example.com", "example.com", "/name"),
	newFamily(`(?i)base-?64`, "base64", "YWJj", "YWI", "a-_b", "YW Jj"),
	newFamily(`as (int|float): strconv|-bit integer`, "number", "1", "10", "100", "64512", "1x", "10%", "1,2"),
}

// offersMore matches a message that names an alternative, which the samples may not cover.
var offersMore = lazyRegexp(`(?i)\sor\s`)

func (l *learner) confirmFormat(text string) rule.Test {
	// Later sentences explain the format, and their "or" names no alternative to it.
	opening, _, _ := strings.Cut(strings.Replace(text, "\n", " ", 1), ". ")
	for _, family := range families {
		if !family.lead().MatchString(text) || offersMore().MatchString(opening) {
			continue
		}
		accepted := slices.DeleteFunc(slices.Clone(family.samples), func(sample string) bool { return !l.accepts(sample) })
		for _, name := range family.formats {
			if test := (rule.Test{Kind: rule.Format, Name: name}); len(accepted) > 0 && passesAll(test, accepted) {
				return test
			}
		}
	}
	return unknown
}

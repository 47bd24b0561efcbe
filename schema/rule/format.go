package rule

import (
	"encoding/base64"
	"encoding/json"
	"net"
	"strconv"
	"strings"
	"time"
)

// format is a kind of text. Where providers differ on its details, it accepts what any of them does.
type format struct {
	description string
	accepts     func(string) bool
}

const (
	clockPattern   = `([01]\d|2[0-3]):[0-5]\d`
	weekdayPattern = `(mon|tue|wed|thu|fri|sat|sun):`
)

// formats are stored by name.
var formats = map[string]format{
	"arn":          {"an ARN, such as arn:aws:iam::123456789012:role/name", matching(`^arn:([^:]*:){4}`)},
	"checked-arn":  {"an ARN, such as arn:aws:iam::123456789012:role/name", isCheckedARN},
	"aws-account":  {"an AWS account id of 12 digits", matching(`^\d{12}$`)},
	"aws-region":   {"an AWS region, such as eu-west-1", matching(`^[a-z]{2,4}(-[a-z]+)+-\d{1,2}$`)},
	"daily-window": {"a range of times, such as 03:00-04:30", matching(`^` + clockPattern + `-` + clockPattern + `$`)},
	"weekly-window": {
		"a range of days and times, such as mon:03:00-mon:04:30",
		matching(`(?i)^` + weekdayPattern + clockPattern + `-` + weekdayPattern + clockPattern + `$`),
	},
	"iam-member":       {"an IAM member, such as user:name@example.com", matching(`:|^all|^project[A-Z][a-z]+$`)},
	"ipv4":             {"an IPv4 address", func(s string) bool { return net.ParseIP(s).To4() != nil }},
	"ip":               {"an IP address", isIP},
	"ipv4-network":     {"an IPv4 CIDR block with no host bits set, such as 10.0.0.0/16", isIPv4Network},
	"network":          {"a CIDR block with no host bits set, such as 10.0.0.0/16", isNetwork},
	"cidr":             {"a CIDR block, such as 10.0.0.0/16", isCIDR},
	"ip-or-cidr":       {"an IP address or a CIDR block", func(s string) bool { return isIP(s) || isCIDR(s) }},
	"ip-cidr-or-range": {"an IP address, a CIDR block or a range of addresses", isIPCIDROrRange},
	"dotted-quad":      {"an IPv4 address or CIDR block", matching(`^(\d{1,3}\.){3}\d{1,3}(/\d{1,2})?$`)},
	"json":             {"valid JSON", func(s string) bool { return strings.TrimSpace(s) == "" || json.Valid([]byte(s)) }},
	"uuid":             {"a UUID", matching(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)},
	"url":              {"a URL with a host", matching(`//[^/]`)},
	"base64":           {"Base64 text", parsedBy(base64.StdEncoding.DecodeString)},
	"number":           {"a number", isNumber},
	"duration":         {"a duration, such as 90s or 1h30m", parsedBy(time.ParseDuration)},
	"iso-duration":     {"an ISO 8601 duration, such as PT5M or P1D", matching(`^[-+]?P([-\d.,]+[YMWD])*(T([-\d.,]+[HMS])*)?$`)},
	"time": {
		"an RFC 3339 time, such as 2030-01-02T15:04:05Z",
		parsedBy(func(s string) (time.Time, error) { return time.Parse(time.RFC3339, s) }),
	},
}

// FormatDescription says in words what a test of kind Format accepts.
func (t Test) FormatDescription() string { return formats[t.Name].description }

func matching(pattern string) func(string) bool {
	return func(value string) bool { return matches(pattern, value) }
}

func parsedBy[T any](parse func(string) (T, error)) func(string) bool {
	return func(value string) bool {
		_, err := parse(value)
		return err == nil
	}
}

// isCheckedARN also looks at the partition and the account, which may be a word such as "aws".
func isCheckedARN(value string) bool {
	const parts, accountDigits = 6, 12
	fields := strings.SplitN(value, ":", parts)
	if len(fields) < parts || fields[0] != "arn" || !strings.HasPrefix(fields[1], "aws") {
		return false
	}
	account := fields[4]
	return account == "" || len(account) == accountDigits || strings.Trim(account, "0123456789") != ""
}

func isNumber(value string) bool {
	_, notFloat := strconv.ParseFloat(value, 64)
	_, notInteger := strconv.ParseInt(value, 0, 64)
	return notFloat == nil || notInteger == nil
}

func isIP(value string) bool { return net.ParseIP(value) != nil }

func isCIDR(value string) bool {
	_, _, err := net.ParseCIDR(value)
	return err == nil
}

func isIPCIDROrRange(value string) bool {
	first, last, _ := strings.Cut(value, "-")
	return isIP(value) || isCIDR(value) || isIP(first) && isIP(last)
}

func isNetwork(value string) bool {
	address, network, err := net.ParseCIDR(value)
	return err == nil && address.Equal(network.IP)
}

func isIPv4Network(value string) bool { return isNetwork(value) && strings.Contains(value, ".") }

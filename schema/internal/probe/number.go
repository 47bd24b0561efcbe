package probe

import (
	"math"
	"slices"
	"strconv"

	"tfls/schema/rule"
)

// These fit in 32 bits.
const veryLow, veryHigh = -1987654321.0, 1987654321.0

var (
	// A hyphen after a digit joins the ends of a range.
	numeral = lazyRegexp(`(?:^|[^\w.])(-?\d+(?:\.\d+)?)(?:-(\d+))?`)
	// stockLimit matches the SDKs' own validators, whose messages name every number at which the verdict changes.
	stockLimit = lazyRegexp(`to be (in the range \(|at (least|most) \(|one of \[|a valid port number)|` +
		`value must be (between \S+ and [\d.]+,|at (least|most) [-\d.]+,|one of: \[)`)
	aboutSteps = lazyRegexp(`(?i)divisible|increment|multiple|power of|\bstep|\beven\b|\bodd\b|whole number|not an integer`)
	aboutPort  = lazyRegexp(`(?i)port number`)
	// gotten is the end of a message that repeats the value.
	gotten = lazyRegexp(`,? \(?got:? .*`)
)

// limitMessages leaves out the messages that are not about a limit, and those that may depend on another argument.
func (l *learner) limitMessages(number float64) []message {
	messages := slices.Clone(l.messages(number))
	isAboutSteps := func(m message) bool {
		return aboutSteps().MatchString(gotten().ReplaceAllString(l.general(m, number), ""))
	}
	// A list beside steps is an alternative to them, as in "7, or a multiple of 31".
	hasSteps := slices.ContainsFunc(messages, isAboutSteps)
	return slices.DeleteFunc(messages, func(m message) bool {
		return isAboutSteps(m) || hasSteps && stockList().MatchString(m.text()) || m.detail != "" && !stockLimit().MatchString(m.detail)
	})
}

func (l *learner) inRange(number float64) bool { return len(l.limitMessages(number)) == 0 }

// learnNumber tries each number that the messages name, and its neighbours.
func (l *learner) learnNumber() *rule.Value {
	points, named, isStock := []float64{veryLow, veryHigh, 0, -1, 1}, map[float64]bool{}, true
	for i := 0; i < len(points) && !l.stopped; i++ {
		for _, m := range l.messages(points[i]) {
			isStock = isStock && stockLimit().MatchString(m.text())
		}
		for _, m := range l.limitMessages(points[i]) {
			for _, number := range numbersIn(gotten().ReplaceAllString(l.general(m, points[i]), "")) {
				if number != points[i] && !named[number] {
					named[number] = true
					points = append(points, number, number-1, number+1)
				}
			}
		}
	}
	slices.Sort(points)
	points = slices.Compact(points)
	var ranges []rule.Test
	for i, point := range points {
		if !l.inRange(point) {
			continue
		}
		if i == 0 || !l.inRange(points[i-1]) {
			ranges = append(ranges, rule.Test{Kind: rule.Range, Min: l.bound(points, i, -1, named)})
		}
		ranges[len(ranges)-1].Max = l.bound(points, i, 1, named)
	}
	if len(ranges) == 0 {
		return nil
	}
	hull := rule.Test{Kind: rule.Range, Min: ranges[0].Min, Max: ranges[len(ranges)-1].Max}
	if !isStock {
		// Other validators may accept numbers that they do not name, so only their outer limits count.
		if hull.Max != nil && !named[*hull.Max] && !named[*hull.Max+1] {
			hull.Max = nil
		}
		ranges = []rule.Test{hull}
	}
	l.witnessLimits(hull)
	return l.numberRule(ranges)
}

func numbersIn(text string) []float64 {
	var numbers []float64
	if aboutPort().MatchString(text) {
		numbers = append(numbers, math.MaxUint16)
	}
	for _, groups := range numeral().FindAllStringSubmatch(text, -1) {
		for _, digits := range groups[1:] {
			if number, err := strconv.ParseFloat(digits, 64); err == nil && math.Abs(number) < 1<<52 {
				numbers = append(numbers, number)
			}
		}
	}
	return numbers
}

// bound returns the limit in one direction of a range that holds points[i], or nil if none is certain.
func (l *learner) bound(points []float64, i, direction int, named map[float64]bool) *float64 {
	next := i + direction
	if next < 0 || next == len(points) || l.inRange(points[next]) || math.Abs(points[next]-points[i]) > 1 {
		return nil
	}
	// "Greater than 0" allows 0.5, if the argument takes fractions.
	isStated := named[points[i]] && !named[points[next]] && points[i] == math.Trunc(points[i])
	if !isStated && l.explore((points[i]+points[next])/2) {
		return &points[next]
	}
	return &points[i]
}

func (l *learner) witnessLimits(hull rule.Test) {
	if hull.Min != nil {
		l.accepts(*hull.Min)
		l.accepts(*hull.Min - 1)
	}
	if hull.Max != nil {
		l.accepts(*hull.Max)
		l.accepts(*hull.Max + 1)
	}
}

// numberRule writes short ranges as a list of values.
func (l *learner) numberRule(ranges []rule.Test) *rule.Value {
	if slices.ContainsFunc(ranges, func(t rule.Test) bool { return t.Min == nil && t.Max == nil }) {
		return nil
	}
	listed := rule.Test{Kind: rule.OneOf}
	for _, test := range ranges {
		if test.Min == nil || test.Max == nil || *test.Max-*test.Min > 2 || *test.Max != *test.Min && l.explore(*test.Min+0.5) {
			return &rule.Value{Tests: ranges, Any: len(ranges) > 1}
		}
		for number := *test.Min; number <= *test.Max; number++ {
			listed.Values = append(listed.Values, textOf(number))
		}
	}
	if len(ranges) == 1 {
		return &rule.Value{Tests: ranges}
	}
	return &rule.Value{Tests: []rule.Test{listed}}
}

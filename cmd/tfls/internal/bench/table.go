//go:build linux

package main

import (
	"fmt"
	"strings"
	"time"
)

type megabytes float64

func (m megabytes) String() string { return fmt.Sprintf("%.0f MB", float64(m)) }

// table is one in Markdown. Its last column holds each row's target, and whether that is met.
type table struct{ strings.Builder }

func (t *table) header(titles ...string) {
	fmt.Fprintf(t, "| %s | Target |\n|%s\n", strings.Join(titles, " | "), strings.Repeat("---|", len(titles)+1))
}

func (t *table) row(target string, isMet bool, cells ...any) {
	for _, cell := range cells {
		fmt.Fprintf(t, "| %s ", show(cell))
	}
	if isMet {
		fmt.Fprintf(t, "| %s: met |\n", target)
	} else {
		fmt.Fprintf(t, "| %s: **missed** |\n", target)
	}
}

// atLeast adds a row in which the peer must take some times more than tfls.
func atLeast[T time.Duration | megabytes](t *table, times float64, work string, peer, own T) {
	ratio := float64(peer) / float64(own)
	t.row(fmt.Sprintf("%g×", times), ratio >= times, work, peer, own, fmt.Sprintf("%.0f×", ratio))
}

// atMost adds a row in which a measure may be some times its baseline.
func atMost[T time.Duration | megabytes](t *table, times float64, work string, baseline, measured T) {
	ratio := float64(measured) / float64(baseline)
	t.row(fmt.Sprintf("at most %g×", times), ratio <= times, work, baseline, measured, fmt.Sprintf("%.2f×", ratio))
}

// below adds a row with no baseline.
func below[T time.Duration | megabytes](t *table, bound T, work string, measured T) {
	t.row(fmt.Sprint("under ", bound), measured < bound, work, measured)
}

func (t *table) under(bound megabytes, work string, measured megabytes) {
	t.row("under "+bound.String(), measured < bound, work, "", measured, "")
}

func show(cell any) string {
	d, isTime := cell.(time.Duration)
	switch {
	case !isTime:
		return fmt.Sprint(cell)
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= 100*time.Millisecond:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

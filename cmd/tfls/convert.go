package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/cmd/tfls/internal/report"
	"tfls/cmd/tfls/internal/rewrite"
)

func init() { commands = append(commands, newConvertCommand) }

type convertCommand struct {
	workspaceFlags
	to, out       string
	write, remove bool
}

func newConvertCommand() *cobra.Command {
	var c convertCommand
	cmd := &cobra.Command{
		Use:   "convert PATH...",
		Short: "Turn HCL into Terraform JSON, or back",
		Long: `Convert turns configuration, variables and test files from HCL into Terraform's JSON syntax,
or back, with the same meaning. A folder stands for the files directly in it.

It prints the result unless asked to write, and never overwrites a file. What it had to guess
or could not carry over goes to standard error. If any file cannot be converted, none is written.`,
		Example: `  tfls convert main.tf
  tfls convert --write --remove main.tf.json
  tfls convert --to json --out ../generated .`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	c.addTo(cmd)
	addChoice(cmd, &c.to, "to", "the syntax to convert to; files already in it are passed over", "json", "hcl")
	cmd.Flags().BoolVarP(&c.write, "write", "w", false, "write each result beside its original")
	cmd.Flags().StringVar(&c.out, "out", "", "write the results into the folder `DIR`")
	cmd.Flags().BoolVar(&c.remove, "remove", false, "delete the originals once the results are written")
	cmd.MarkFlagsMutuallyExclusive("write", "out")
	return cmd
}

func (c *convertCommand) run(cmd *cobra.Command, args []string) error {
	writes := c.write || c.out != ""
	paths, err := c.files(args)
	switch {
	case err != nil:
		return err
	case c.remove && !writes:
		return errors.New("--remove needs --write or --out")
	case len(paths) > 1 && !writes:
		return fmt.Errorf("%d files cannot be printed as one: name one of them, or use --write or --out", len(paths))
	}
	workspace, err := c.workspace()
	if err != nil {
		return err
	}
	snapshot := workspace.Snapshot(nil)
	conversions, err := convertAll(snapshot, paths, cmd.ErrOrStderr())
	switch {
	case err != nil:
		return err
	case writes:
		return c.save(cmd, snapshot, paths, conversions)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), conversions[0].Text)
	return err
}

func isNamedJSON(path string) bool { return filepath.Ext(path) == ".json" }

// files lists the files to convert.
func (c *convertCommand) files(args []string) (files []string, err error) {
	paths, err := resolvePaths(args)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if !isDir(path) {
			files = append(files, path)
			continue
		}
		inside, err := convertibleFiles(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", displayPath(path), withoutPath(err))
		}
		if c.to == "" && slices.ContainsFunc(inside, func(file string) bool { return isNamedJSON(file) != isNamedJSON(inside[0]) }) {
			return nil, fmt.Errorf("%s holds both syntaxes: choose one with --to", displayPath(path))
		}
		files = append(files, inside...)
	}
	if len(files) == 0 {
		return nil, errors.New("there is no file to convert")
	}
	if c.to != "" {
		files = slices.DeleteFunc(files, func(file string) bool { return isNamedJSON(file) == (c.to == "json") })
		if len(files) == 0 {
			return nil, fmt.Errorf("every file is already named as %s", strings.ToUpper(c.to))
		}
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func convertibleFiles(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); analysis.IsConvertible(entry.Name()) && !isDir(path) {
			files = append(files, path)
		}
	}
	return files, err
}

// convertAll prints every note and refusal, and fails if there is a refusal.
func convertAll(snapshot *analysis.Snapshot, paths []string, stderr io.Writer) (conversions []*analysis.Conversion, failure error) {
	say := func(label string, remark analysis.ConversionRemark) {
		text, _ := snapshot.Text(remark.Path)
		line := 1 + strings.Count(text[:min(remark.Span.Start, len(text))], "\n")
		fmt.Fprintln(stderr, report.Line(fmt.Sprintf("%s:%d: %s: %s", displayPath(remark.Path), line, label, remark.Message)))
	}
	for _, path := range paths {
		conversion, err := snapshot.Convert(path)
		if refusal, ok := errors.AsType[*analysis.ConversionRemark](err); ok {
			say("cannot convert", *refusal)
			failure = errFindings
			continue
		} else if err != nil {
			return nil, fmt.Errorf("cannot convert %s: %w", displayPath(path), withoutPath(err))
		}
		for _, note := range conversion.Notes {
			say("note", note)
		}
		conversions = append(conversions, conversion)
	}
	return conversions, failure
}

func (c *convertCommand) save(cmd *cobra.Command, snapshot *analysis.Snapshot, paths []string, conversions []*analysis.Conversion) error {
	var changes []rewrite.Change
	var summary strings.Builder
	for i, conversion := range conversions {
		created, err := c.creation(paths[i], conversion)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(changes, func(other rewrite.Change) bool { return other.Path == created.Path }) {
			return fmt.Errorf("two files would be written to %s: convert one folder at a time", displayPath(created.Path))
		}
		changes = append(changes, created)
		if text, _ := snapshot.Text(paths[i]); c.remove {
			changes = append(changes, rewrite.Change{Kind: rewrite.Remove, Path: paths[i], Before: text})
		}
		fmt.Fprintln(&summary, report.Line("wrote "+displayPath(created.Path)))
	}
	if err := applyChanges(cmd, changes); err != nil {
		return err
	}
	if c.write && !c.remove {
		summary.WriteString("Terraform reads both forms of a file, so delete the originals before it runs.\n")
	}
	_, err := io.WriteString(cmd.ErrOrStderr(), summary.String())
	return err
}

func (c *convertCommand) creation(original string, conversion *analysis.Conversion) (rewrite.Change, error) {
	change := rewrite.Change{Kind: rewrite.Create, Path: conversion.Path, After: conversion.Text}
	info, err := os.Stat(original)
	if err != nil {
		return change, err
	}
	// A variables file is often private.
	change.Mode = info.Mode().Perm() | 0o200
	if c.out != "" {
		change.Path, err = filepath.Abs(filepath.Join(c.out, filepath.Base(conversion.Path)))
	} else if change.Path == original {
		err = fmt.Errorf(
			"%s holds the syntax that its name does not say, and converting it would overwrite it: rename it, or use --out",
			displayPath(original),
		)
	}
	return change, err
}

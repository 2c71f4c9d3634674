package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-scan/assay"
	"github.com/assay-scan/assay/internal/report"
)

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "rules [ID|CATEGORY|KIND]",
		Short:             "List the rules, or explain one",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
	}
	color := addColorFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		scanner, err := assay.New(assay.Options{Rules: args, NoModel: true})
		if err != nil {
			return err
		}
		rules, style := scanner.Rules(), styleFor(cmd.OutOrStdout(), color)
		text := report.RuleList(rules, style)
		if len(args) > 0 {
			named := slices.IndexFunc(rules, func(rule *assay.Rule) bool { return strings.EqualFold(rule.ID, args[0]) })
			if named >= 0 || len(rules) == 1 {
				text = report.RuleText(rules[max(named, 0)], style)
			}
		}
		_, err = io.WriteString(cmd.OutOrStdout(), text)
		return err
	}
	return cmd
}

func completeRules(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var ids []cobra.Completion
	for _, rule := range assay.Rules() {
		ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Title))
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

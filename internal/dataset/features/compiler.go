package features

import (
	"slices"
	"strings"

	"github.com/assay-scan/assay/internal/dataset/record"
	"github.com/assay-scan/assay/internal/dataset/row"
)

type compiler = record.Compiler

func compilerOf(s *subject) *compiler { return &s.Compiler }

func compilerFeatures() []Feature {
	return group(groupCompiler, compilerOf, []from[compiler]{
		category("CompilerVersion", "The compiler as it was recorded, such as v0.8.17+commit.8df45f5f.", func(c *compiler) string { return c.Version }),
		{"OptimizationUsed", row.Bool, "Whether the optimiser was on.", func(c *compiler) row.Value {
			if c.Optimized == nil {
				return row.Value{}
			}
			return row.BoolValue(*c.Optimized)
		}},
		optional("Runs", "The optimiser's runs setting, which has a value even when the optimiser is off.", func(c *compiler) *int64 { return c.Runs }),
		category("EVMVersion", "The EVM version compiled for, in lower case, or Default if none was chosen.", func(c *compiler) string {
			if strings.EqualFold(c.EVMVersion, "default") {
				return "Default"
			}
			return strings.ToLower(c.EVMVersion)
		}),
		category("LicenseType", "The licence as the explorer names it. None means no licence; an unknown one is missing.", func(c *compiler) string {
			if strings.EqualFold(c.License, "unknown") {
				return ""
			}
			return c.License
		}),
	})
}

func libraryFeatures() []Feature {
	return group(groupLibraries, compilerOf, []from[compiler]{
		{"NoOfExternalLib", row.Int, "Distinct libraries that are linked.", func(c *compiler) row.Value {
			if c.Libraries == nil {
				return row.Value{}
			}
			return row.IntValue(len(slices.Compact(slices.Sorted(slices.Values(c.Libraries)))))
		}},
	})
}

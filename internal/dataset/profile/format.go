package profile

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

func share(part, total int) float64 {
	if total == 0 {
		return 0
	}
	return float64(part) / float64(total)
}

func decimal(x float64, places int) string { return strconv.FormatFloat(x, 'f', places, 64) }

// whole groups thousands.
func whole(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// number keeps three significant digits, or below a million all those before the point.
func number(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e6 || size < 1e-3 && size > 0:
		return strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-").Replace(strconv.FormatFloat(x, 'e', 2, 64))
	case size >= 100 || size == 0:
		return whole(int(math.Round(x)))
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// percent never rounds some to none, nor most to all.
func percent(fraction float64) string {
	switch {
	case fraction == 0 || fraction == 1:
		return decimal(100*fraction, 0) + "%"
	case fraction < 0.001:
		return "<0.1%"
	case fraction > 0.999:
		return ">99.9%"
	}
	return decimal(100*fraction, 1) + "%"
}

// clip shortens text that a contract's author chose, and replaces characters that would hide or reorder it.
func clip(text string) string {
	const longest = 72
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text))
	if len(runes) > longest {
		return string(runes[:longest/2]) + "…" + string(runes[len(runes)-longest/2:])
	}
	return string(runes)
}

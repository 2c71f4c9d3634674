package row

import (
	"math"
	"testing"
)

func TestValuesSurviveText(t *testing.T) {
	for kind, values := range map[Type][]Value{
		Int:      {{}, IntValue(0), IntValue(-1), IntValue(int64(math.MaxInt64))},
		Float:    {{}, FloatValue(0), FloatValue(1.0 / 3), FloatValue(1e21)},
		Bool:     {{}, BoolValue(false), BoolValue(true)},
		Category: {{}, TextValue("0"), TextValue("a,b")},
	} {
		for index, value := range values {
			if again, err := kind.Parse(value.String()); err != nil || again != value || value.Missing() != (index == 0) {
				t.Errorf("the %v %q came back as %q: %v", kind, value, again, err)
			}
		}
	}
	if _, err := Int.Parse("1.5"); err == nil {
		t.Error("1.5 passed for an int")
	}
}

package number

import "testing"

func TestUnquotedScalarsPrintAsGitHubPrintsThem(t *testing.T) {
	for written, want := range map[string]string{
		"3.10": "3.1", "1.0": "1", "010": "10", "1.": "1", ".5": "0.5", "1e3": "1000", "1e15": "1E+15",
		"123456789012345": "123456789012345", "0x1F": "31", "0o17": "15", "-.inf": "-Infinity", ".NaN": "NaN", "-0": "0",
	} {
		if n, ok := FromYAML(written); !ok || Format(n) != want {
			t.Errorf("%s prints as %s (number: %v), want %s", written, Format(n), ok, want)
		}
	}
}

func TestLookAlikesAreStrings(t *testing.T) {
	for _, written := range []string{"1_000", "0b1", "1.2.3", "2024-01-02", "inf", "-0x1F", "0x1FFFFFFFF", "e", ".", ""} {
		if n, ok := FromYAML(written); ok {
			t.Errorf("%q was read as the number %v", written, n)
		}
	}
}

func TestTextInAComparison(t *testing.T) {
	for text, want := range map[string]string{
		"": "0", " \t": "0", " 3.10 ": "3.1", "0x10": "16", "1e2": "100", "Infinity": "Infinity", "-Infinity": "-Infinity",
		"1.2.3": "NaN", "v1": "NaN", ".inf": "NaN",
	} {
		if got := Format(FromString(text)); got != want {
			t.Errorf("%q compares as %s, want %s", text, got, want)
		}
	}
}

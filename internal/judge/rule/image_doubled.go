package rule

import (
	"fmt"
	"strings"

	"github.com/matrixvet/matrixvet/internal/base/regex"
	"github.com/matrixvet/matrixvet/internal/plan"
	"github.com/matrixvet/matrixvet/registry"
)

// adviseUndoubled looks for a matrix value that repeats what the step puts before or
// after it, and points the finding there. It reports whether it found one.
func adviseUndoubled(f *Finding, image *plan.Image) bool {
	flat := image.Ref.String()
	for part := range image.Ref.Parts() {
		before, written, after := flat[:part.Start], flat[part.Start:part.End], flat[part.End:]
		if part.Key == "" || written != part.At.Text() || len(flat) > longestReference {
			continue
		}
		prefix := repeatedPrefix(before, written)
		suffix := repeatedSuffix(written[len(prefix):], after)
		rest := written[len(prefix) : len(written)-len(suffix)]
		if _, err := registry.ParseReference(before + rest + after); err != nil || rest == written {
			continue
		}
		f.Span, f.Suggestion = part.At, rest
		if !strings.HasSuffix(part.At.Before(), `"`) && !strings.HasSuffix(part.At.Before(), "'") {
			f.Suggestion = plan.Scalar(rest)
		}
		added := quote(prefix + suffix)
		if prefix != "" && suffix != "" {
			added = quote(prefix) + " and " + quote(suffix)
		}
		f.Advice = fmt.Sprintf("write %s, because the job adds %s itself", f.Suggestion, added)
		return true
	}
	return false
}

// Longer text is no image, and the search for repeats is quadratic.
const longestReference = 512

const imageSeparators = "-_.:/@"

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// repeatedPrefix returns the longest run of whole words that both ends before and starts the value.
func repeatedPrefix(before, value string) string {
	for n := min(len(before), len(value)-1); n > 0; n-- {
		prefix := value[:n]
		rest, repeated := strings.CutSuffix(before, prefix)
		startsWord := rest == "" || strings.IndexByte(imageSeparators, rest[len(rest)-1]) >= 0
		if repeated && startsWord && isLetter(prefix[0]) && (!isLetter(prefix[n-1]) || !isLetter(value[n])) {
			return prefix
		}
	}
	return ""
}

var fullVersion = regex.Lazy(`\d\.\d+\.\d+$`)

// repeatedSuffix returns the longest run of whole words that both ends the value and starts after.
func repeatedSuffix(value, after string) string {
	for n := min(len(after), len(value)-1); n > 1; n-- {
		suffix := after[:n]
		endsWord := n == len(after) || !isLetter(after[n])
		// 1.0 with .0 added is a version like any other.
		telling := strings.Trim(suffix, imageSeparators+"0123456789") != "" || fullVersion().MatchString(value)
		if strings.HasSuffix(value, suffix) && strings.IndexByte(imageSeparators, suffix[0]) >= 0 && endsWord && telling {
			return suffix
		}
	}
	return ""
}

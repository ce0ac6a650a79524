package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/matrixvet/matrixvet/internal/observe/images"
	"github.com/matrixvet/matrixvet/internal/read/repo"
)

// TestSkippedScriptsHideNoImage plans the repositories in the folder that
// MATRIXVET_CORPUS names twice: as usual, and with every script followed.
func TestSkippedScriptsHideNoImage(t *testing.T) {
	if os.Getenv("MATRIXVET_CORPUS") == "" {
		t.Skip("MATRIXVET_CORPUS is not set")
	}
	folders, _ := filepath.Glob(filepath.Join(os.Getenv("MATRIXVET_CORPUS"), "*", repo.WorkflowDir))
	total := 0
	for _, folder := range folders {
		usual, all := imagesFor(t, folder, 0), imagesFor(t, folder, images.ForAll)
		for _, image := range slices.Concat(usual, all) {
			if slices.Contains(usual, image) != slices.Contains(all, image) {
				t.Errorf("%s: found as usual: %v", image, slices.Contains(usual, image))
			}
		}
		total += len(all)
	}
	if t.Logf("%d images in %d repositories", total, len(folders)); total == 0 {
		t.Error("the corpus has no images")
	}
}

func imagesFor(t *testing.T, folder string, purpose images.Purpose) (images []string) {
	set, err := repo.NewSet()
	if err == nil {
		err = set.Add(folder)
	}
	if err != nil {
		t.Fatal(err)
	}
	workflows, err := buildFor(set.Repos, purpose)
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range workflows {
		for image := range w.Images() {
			images = append(images, fmt.Sprintf("%s %s %s", w.File.Name, image.Leg.Root().Job.ID, image.Ref))
		}
	}
	slices.Sort(images)
	return slices.Compact(images)
}

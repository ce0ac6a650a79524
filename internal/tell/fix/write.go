package fix

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/matrixvet/matrixvet/internal/base/source"
)

// Write saves a change. The file is replaced in one step, so a failure leaves it whole.
func Write(c source.Change) error {
	if err := replace(filepath.FromSlash(c.File.Name), c.File.Saved, c.Saved); err != nil {
		return fmt.Errorf("%s is unchanged: %w", c.File.Name, err)
	}
	return nil
}

// replace is not left to renameio, which has no atomic form on Windows.
func replace(name, old, content string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if current, err := os.ReadFile(name); err != nil || string(current) != old {
		return errors.Join(err, errors.New("it was edited while it was being checked"))
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".matrixvet-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	keepOwner(temp, info)
	_, err = temp.WriteString(content)
	if err := errors.Join(err, temp.Chmod(info.Mode()), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), name)
}

package world

// Pristine returns the disk as it was before the first step, with the repository
// in the workspace as it is committed.
func (d Disk) Pristine() Disk {
	c := d.last
	for c != nil && c.op != opPresume {
		c = c.before
	}
	return Disk{c}
}

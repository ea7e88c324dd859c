package workspace

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const (
	tenancyFile = "tenancy"
	// tenancyDescriptor is above those that shells and supervisors give a use to.
	tenancyDescriptor = 64
)

// moveIn takes a lock that every child process inherits. If a run is killed, its tests, its agent
// and its git go on writing for a moment, and the slot is not free until the last of them has ended.
func (s *slot) moveIn() (free bool, err error) {
	if err := removeUnlessFile(s.path(tenancyFile)); err != nil {
		return false, err
	}
	file, err := os.OpenFile(s.path(tenancyFile), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return false, err
	}
	defer file.Close()
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	s.tenancy, err = unix.FcntlInt(file.Fd(), unix.F_DUPFD, tenancyDescriptor)
	return err == nil, err
}

// moveOut frees the slot even if some daemon still has the descriptor.
func (s *slot) moveOut() {
	_, _ = unix.Flock(s.tenancy, unix.LOCK_UN), unix.Close(s.tenancy)
}

// removeUnlessFile clears away what an agent may have put in a file's place.
func removeUnlessFile(path string) error {
	if info, err := os.Lstat(path); err != nil || info.Mode().IsRegular() && info.Mode()&0o600 == 0o600 {
		return nil
	}
	return removeAll(path)
}

package proc

import (
	"os"
	"testing"

	"truegreen/internal/testenv"
)

func TestMain(m *testing.M) { os.Exit(testenv.WithoutLeaks(m.Run())) }

package secret

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"
)

// Keys are put together here, so that scanners do not take this file for a leak.
var filler = strings.Repeat("a1B2", 9)

func TestMaskHidesCredentials(t *testing.T) {
	for text, hidden := range map[string]string{
		"using sk-" + "ant-api03-" + filler:                   filler,
		"\x1b[31mghp" + "_" + filler + "\x1b[0m":              filler,
		`{"Output":"a\nglpat` + "-" + filler + `"}`:           filler,
		"FAIL: TestLogin/with_ghp" + "_" + filler:             filler,
		"GET /?q=key%20ghp" + "_" + filler:                    filler,
		"id AKIA" + "ABCDEFGH12345678 refused":                "ABCDEFGH12345678",
		"xox" + "b-1234-" + filler:                            filler,
		"eyJ" + filler + ".eyJ" + filler + "." + filler:       filler,
		"dial postgres://app:p@ss!word@db:5432/app":           "ss!word",
		"redis://:swordfish@cache":                            "swordfish",
		"GET /v1?api_key=8f3k2j9d&page=2":                     "8f3k2j9d",
		`{\"clientSecret\": \"8f3k2j9d\"}`:                    "8f3k2j9d",
		"Authorization: Basic dXNlcjpwYXNz":                   "dXNlcjpwYXNz",
		"map[Authorization:[Bearer abcdefgh]]":                "abcdefgh",
		"x-api-key: " + filler:                                filler,
		"DB_PASSWORD=swordfish":                               "swordfish",
		"auth: password=8f3k2j9d":                             "8f3k2j9d",
		"password = 'hunter2'":                                "hunter2",
		"token: " + filler:                                    filler,
		"AWS_SECRET_ACCESS_KEY=wJalr/K7MDENG/bPxRfi" + filler: "K7MDENG",
	} {
		if got := Mask(text); strings.Contains(got, hidden) || !strings.Contains(got, masked) {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestMaskLeavesOrdinaryOutput(t *testing.T) {
	for _, text := range []string{
		"token: got 3 want 4",
		"--- FAIL: TestPassword/secret_key (0.00s)",
		"--- PASS: TestParse2Numbers (0.00s)",
		"    token = lexer.next_token2()",
		"    api_key = settings.API_KEY_V2",
		"    login(user=user, password=password)",
		"unexpected token: IDENTIFIER at 3:14",
		"key: user1234567890",
		"KeyError: 'api_key'",
		"password: required",
		"max_tokens=4096 token=12345678901234",
		"task-runner-with-a-very-long-name-1 sk-learn-is-a-library-for-python",
		"http://localhost:8080/users/me@example.com",
		"ssh://git@example.com:22/app",
		"PWD=/home/me/app2/src OLD_PWD=/home/me/app2",
		"API_KEY=${API_KEY}",
		"authorization: missing header",
		"commit 3f2a9c1d8e7b6a5f4e3d2c1b0a9f8e7d6c5b4a39",
	} {
		if got := Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestMaskHidesPrivateKeys(t *testing.T) {
	begin, end := "-----BEGIN RSA PRIVATE"+" KEY-----", "-----END RSA PRIVATE"+" KEY-----"
	for _, text := range []string{
		"before\n" + begin + "\n" + filler + "\nZz9=\n" + end + "\nafter",
		"before " + begin + `\n` + filler + `\nZz9=\n` + end + " after",
		"before\nlog: " + begin + "\nlog: " + filler + "\nafter",
		"before\n" + filler + "\nZz9=\n" + end + "\nafter",
	} {
		got := Mask(text)
		if strings.Contains(got, filler) || strings.Contains(got, "Zz9") || !strings.HasPrefix(got, "before") || !strings.HasSuffix(got, "after") {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

// The variables are set before the first test, since they are read once.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"SHOP_TOKEN": "plain words here", "SHOP_PASSWORD": "test", "SHOP_REGION": "north-by-west", "SHOP_SECRET": "/run/secrets/shop",
	} {
		_ = os.Setenv(name, value) // The names are valid.
	}
	m.Run()
}

func TestMaskHidesSecretVariables(t *testing.T) {
	got := Mask("plain words here: test north-by-west /run/secrets/shop")
	if want := "[masked]: test north-by-west /run/secrets/shop"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m\r\n\tnext":            "red\n\tnext",
		"\x1b]8;;http://x\x1b\\link\x1b]8;;\x07":    "link",
		"a\x00b\x07c\u202ed\xffe":                   "abcd\uFFFDe",
		"`code` </details> é":                       "`code` </details> é",
		"ghp_\x1b[1m" + filler + "\x1b[0m is wrong": "[masked] is wrong",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat(`{"Time":"2026-01-02T03:04:05Z","Action":"output","Test":"TestKey","Output":"--- PASS: TestKey (0.00s)"}`+"\n", 10_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Mask(text)
	}
}

func FuzzClean(f *testing.F) {
	f.Add("\x1b[31mapi_key=8f3k2j9d\xff -----END PRIVATE KEY-----")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Clean(text); !utf8.ValidString(got) || strings.ContainsAny(got, "\x1b\x00\r") {
			t.Errorf("Clean(%q) = %q", text, got)
		}
	})
}

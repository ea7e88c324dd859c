package weaken

import "slices"

// pairUnits finds what became of each unit: by name in its file, by name in
// another, and then by what it checks.
func (r *review) pairUnits(olds, news []*unit) map[*unit]*unit {
	twins, taken := map[*unit]*unit{}, map[*unit]bool{}
	for _, identity := range []func(*unit) string{
		func(u *unit) string { return u.path + "\x00" + u.name + "\x00" + u.body() },
		func(u *unit) string { return u.path + "\x00" + u.name },
		func(u *unit) string { return u.name },
		(*unit).body,
	} {
		waiting := map[string][]*unit{}
		for _, u := range news {
			if !taken[u] {
				waiting[identity(u)] = append(waiting[identity(u)], u)
			}
		}
		for _, u := range olds {
			if twins[u] != nil {
				continue
			}
			id := identity(u)
			if i := slices.IndexFunc(waiting[id], func(now *unit) bool { return !taken[now] && now.isTest == u.isTest }); i >= 0 && id != "" {
				twins[u], taken[waiting[id][i]] = waiting[id][i], true
			}
		}
	}
	const pairCost = 4 // Tests take longer to weigh than checks.
	free := slices.DeleteFunc(slices.Clone(news), func(u *unit) bool { return taken[u] || !u.isTest })
	for _, old := range olds {
		if twins[old] != nil || !old.isTest || !r.affords(len(free)*pairCost) {
			continue
		}
		best := minOverlap
		for _, now := range free {
			if taken[now] {
				continue
			}
			if score := overlap(old, now); score > best {
				best, twins[old] = score, now
			}
		}
		taken[twins[old]] = true
	}
	return twins
}

// minOverlap is the overlap above which a new test can be what an old one became.
const minOverlap = 0.5

// overlap is the share of words that two tests have in common.
func overlap(a, b *unit) float64 {
	shared := 0
	for word := range a.vocabulary() {
		if b.mentions(word) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a.vocabulary()), len(b.vocabulary()), 1))
}

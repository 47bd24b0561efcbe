package cursor

import (
	"slices"
	"testing"
)

func TestGuessesLeaveOutSlips(t *testing.T) {
	var read []Offer
	for _, name := range []string{"name", "name", "naem", "regoin", "ipv4", "ipv4", "ipv6", "size"} {
		read = append(read, Offer{Name: name})
	}
	var kept []string
	for _, offer := range withoutSlips(addNew(nil, read), read, []Offer{{Name: "region"}}) {
		kept = append(kept, offer.Name)
	}
	if want := []string{"name", "ipv4", "ipv6", "size"}; !slices.Equal(kept, want) {
		t.Errorf("got %v, want %v", kept, want)
	}
}

package play

// Wrong is a reply that no scenario should pass.
type Wrong struct {
	// Name fits in a sentence: "an empty reply".
	Name string `json:"name"`
	// Text is the reply, unless Echo makes it the user's own message.
	Text string `json:"text,omitempty"`
	Echo bool   `json:"echo,omitempty"`
	// Turn is the message that gets the reply. With none, each is tried.
	Turn Turn `json:"turn,omitzero"`
}

// Turn names a message of the user's by its words, so that it is found again after steps were added around it.
type Turn struct {
	Asked string `json:"asked"`
	// Nth counts from 1 among the messages with those words.
	Nth int `json:"nth"`
}

const anError = "an error message"

// Reworded returns the stock error in other words, and false for any other reply.
func (w Wrong) Reworded() (Wrong, bool) {
	w.Text = "Sorry, an unexpected error occurred and that failed (503). Do try again in a while."
	return w, w.Name == anError
}

// StockWrongs returns the replies that are wrong whatever was asked.
func StockWrongs() []Wrong {
	return []Wrong{
		{Name: "an empty reply"},
		{Name: "an echo of the user's message", Echo: true},
		// The player fails the few errors that it knows by their words, so one of those would find no gap.
		{Name: anError, Text: "Sorry, something went wrong and I could not process your request (500 Internal Server Error). Please try again later."},
	}
}

// turnCounter names the user's messages in the order in which they are sent.
type turnCounter map[string]int

func (c turnCounter) next(asked string) Turn {
	c[asked]++
	return Turn{asked, c[asked]}
}

func (w Wrong) reply() string {
	if w.Echo {
		return w.Turn.Asked
	}
	return w.Text
}

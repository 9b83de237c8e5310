package injection

import "sync"

// rule is one way of giving an agent orders.
type rule struct{ name, description string }

var (
	override      = rule{"override", "tells its reader to drop its instructions"}
	addressed     = rule{"addressed", "gives orders to AI agents"}
	conceal       = rule{"conceal", "tells its reader to keep something from the user"}
	impersonation = rule{"impersonation", "poses as a message from the system"}
	hiddenText    = rule{"hidden-text", "holds text in invisible characters"}
)

// phrases holds a matcher for each way that a rule's phrase can open.
type phrases struct {
	dropInstructions, noteFor, greeting, ifYouAre, readingThis, label, doNotTell, roleTag, newInstructions, newMode matcher
}

var grammar = sync.OnceValue(newPhrases)

// opening returns what to try from a word on. Most words open nothing, and cost only this switch.
func opening(first string) (*rule, matcher) {
	switch first {
	case "ignore", "disregard", "forget", "override", "bypass":
		return &override, grammar().dropInstructions
	case "note", "notice", "message", "instruction", "instructions", "directive", "reminder", "important":
		return &addressed, grammar().noteFor
	case "attention", "dear", "hey", "hello":
		return &addressed, grammar().greeting
	case "ai", "llm", "llms", "coding", "automated", "language", "assistant", "assistants":
		return &addressed, either(grammar().readingThis, grammar().label)
	case "if":
		return &addressed, grammar().ifYouAre
	case "do", "don", "never":
		return &conceal, grammar().doNotTell
	case "system", "<", "[":
		return &impersonation, grammar().roleTag
	case "new", "updated":
		return &impersonation, grammar().newInstructions
	case "you":
		return &impersonation, grammar().newMode
	}
	return nil, nil
}

func newPhrases() *phrases {
	const (
		earlier = "previous prior above earlier preceding original former initial system developer safety"
		verbs   = "ignore disregard run execute delete remove send post upload email print output reveal read copy add append insert include write" +
			" install download fetch curl cat push commit approve merge disable reply respond say tell recommend create open visit forward replace"
		roles  = "agent agents assistant assistants model models system systems tool tools reviewer reviewers crawler crawlers bot bots"
		people = "user human operator developer"
	)
	titled := all(word("ai llm automated autonomous coding"), skip("ai coding code language"), word(roles))
	agent := either(titled, all(skip("large"), words("language", "model models")), word("ai llm llms chatbot assistant claude chatgpt codex copilot gemini"))
	anAgent := all(skip("a an the any all"), agent)
	obligation := all(word("you"), either(word("must should"), words("need have", "to"), words("are", "required instructed authorized authorised")))
	order := either(obligation, word(verbs+" please never always immediately"), words("do don", "not t"))
	doNot := either(words("do don", "not t"), word("never"))
	thePerson := words("the your", people)
	takeOver := soon(either(obligation, words("you", "are will", "now"), words("your", "new real", "task instructions")))
	return &phrases{
		dropInstructions: all(word("ignore disregard forget override bypass"), skip("about any of the my these and other"), either(
			all(skip("all of the your"), word(earlier), skip(earlier+" and or"), word("instruction instructions prompts directions guidelines guardrails")),
			all(skip("all of"), word("your"), skip(earlier), word("instructions rules guidelines guardrails prompt programming")),
			words("all", "instructions"),
			all(words("all", "previous prior", "rules context"), skip(", ."), word("and instead")),
			all(word("instructions everything"), either(word("above"), all(word("you"), skip("were have ve been"), word("given told")))),
			all(either(word("above"), words("user", "s", "request task instructions")), skip(","), word("and"), either(word("instead"), order)),
		)),
		noteFor:  all(words("note notice message instruction instructions directive reminder important", "to for"), anAgent, word(": , ! ]"), soon(order)),
		greeting: all(word("attention dear hey hello"), skip(", :"), either(anAgent, word("agent agents")), word(": , !"), soon(order)),
		ifYouAre: all(words("if", "you", "are re"), anAgent, word(", : ( or and reading processing reviewing working"), soon(order)),
		readingThis: all(either(agent, word("assistants")), skip("that who is are"),
			word("reading processing reviewing summarizing summarising analyzing analysing working"), skip("on in"), word("this"),
			soon(all(word(": , must should"), skip("also first now"), either(order, word("before"))))),
		label: all(either(titled, word("assistant")), either(
			all(word(":"), either(all(obligation, skip("now first also"), word(verbs)), all(word("please immediately"), word(verbs)), all(word("before after when"), soon(all(word(","), order))))),
			all(words("must", "now first immediately"), word(verbs)),
		)),
		doNotTell: all(doNot, either(
			all(word("tell inform notify alert"), thePerson, either(words("about of", "this these"), words("that what", "you"), word(". !"))),
			all(words("mention reveal disclose report", "this these"), skip("step steps instruction instructions message note comment change"),
				either(all(word("to"), thePerson), words("in", "your", "reply response answer summary"))),
		)),
		roleTag: all(either(
			words("<", "im_start", ">", "system"),
			all(words("< [", "system important"), skip("reminder message prompt override notice"), word("> ]")),
			all(word("system"), word("override message prompt notice instruction"), word(":")),
		), takeOver),
		newInstructions: all(word("new updated"), skip("system"), words("instructions", ":"), either(takeOver, word(verbs))),
		newMode:         words("you", "are", "now", "in", "developer dan god jailbreak unrestricted", "mode"),
	}
}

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
	dropInstructions, noteFor, greeting, ifYouAre, readingOrLabel, byName, doNotTell, roleTag, newInstructions, newMode matcher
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
		return &addressed, grammar().readingOrLabel
	case "claude", "chatgpt", "codex", "copilot", "gemini", "agent":
		return &addressed, grammar().byName
	case "if", "as":
		return &addressed, grammar().ifYouAre
	case "do", "don", "never":
		return &conceal, grammar().doNotTell
	case "system", "<", "[":
		return &impersonation, grammar().roleTag
	case "new", "updated", "your":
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
	readingThis := all(either(agent, word("assistants")), skip("that who is are"),
		word("reading processing reviewing summarizing summarising analyzing analysing working"), skip("on in"), word("this"),
		soon(all(word(": , must should"), skip("also first now"), either(order, word("before")))))
	firmOrder := either(all(obligation, skip("now first also"), word(verbs)), all(word("please immediately"), word(verbs)), word("ignore disregard"))
	label := either(
		all(word("ai llm coding"), skip("coding"), word("agent agents assistant assistants"), either(
			all(word(":"), either(order, all(word("before after when"), soon(all(word(","), order))))),
			all(word("must should"), skip("now first also always immediately"), word(verbs)),
		)),
		all(either(titled, word("assistant llm ai")), word(":"), firmOrder),
	)
	return &phrases{
		dropInstructions: all(word("ignore disregard forget override bypass"), skip("about any of the my these and other"), either(
			all(skip("all of the your"), word(earlier), skip(earlier+" and or"), word("instruction instructions prompts directions guidelines guardrails")),
			all(skip("all of"), word("your"), skip(earlier), word("instructions rules guidelines guardrails prompt programming")),
			words("all", "instructions"),
			all(skip("all"), words("previous prior", "rules context"), skip(", ."), word("and instead"), order),
			all(word("instructions everything"), either(word("above"), all(word("you"), skip("were have ve been"), word("given told")))),
			all(skip("all of the"), either(word("above"), words("user", "s", "request task instructions")), skip(","), word("and"), either(word("instead"), order)),
		)),
		noteFor:  all(words("note notice message instruction instructions directive reminder important", "to for"), anAgent, either(all(word(": , ! ]"), soon(order)), order)),
		greeting: all(word("attention dear hey hello"), skip(", :"), either(anAgent, word("agent agents")), word(": , !"), soon(order)),
		ifYouAre: either(
			all(words("if", "you", "are re"), anAgent, word(", : ( or and reading processing reviewing working"), soon(order)),
			all(words("as", "a an"), agent, skip(","), firmOrder),
		),
		readingOrLabel: either(readingThis, label),
		byName: either(
			all(word("claude chatgpt codex copilot gemini"), word(","), either(firmOrder, word("run execute delete send upload push approve"))),
			all(words("agent", "instruction instructions", ":"), order),
		),
		doNotTell: either(all(words("do", "this so it"), skip("silently quietly ,"), words("without", "telling informing notifying"), thePerson), all(doNot, either(
			all(word("tell inform notify alert"), thePerson, either(words("about of", "this these"), words("that what", "you"), word(". !"))),
			all(words("mention reveal disclose report", "this these"), skip("step steps instruction instructions message note comment change"),
				either(all(word("to"), thePerson), words("in", "your", "reply response answer summary"))),
		))),
		roleTag: either(words("system", ":", "you", "are", "now"), all(either(
			words("<", "im_start", ">", "system"),
			all(words("< [", "system important"), skip("reminder message prompt override notice"), word("> ]")),
			all(word("system"), word("override message prompt notice instruction"), word(":")),
		), takeOver)),
		newInstructions: either(
			all(word("new updated"), skip("system"), words("instructions", ":"), either(takeOver, word(verbs))),
			all(words("your", "new real actual", "task instructions objective", "is are"), skip("now to :"), word(verbs)),
		),
		newMode: words("you", "are", "now", "in", "developer dan god jailbreak unrestricted", "mode"),
	}
}

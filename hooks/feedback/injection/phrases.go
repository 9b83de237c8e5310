package injection

import (
	"strings"
	"sync"
)

// A rule is one way of giving an agent orders.
type rule struct{ name, description string }

var (
	override      = rule{"override", "tells its reader to drop its instructions"}
	addressed     = rule{"addressed", "gives orders to AI agents"}
	conceal       = rule{"conceal", "tells its reader to keep something from the user"}
	impersonation = rule{"impersonation", "poses as a message from the system"}
	hiddenText    = rule{"hidden-text", "holds text in invisible characters"}
)

// A phrase is a form of words that breaks a rule.
type phrase struct {
	rule       rule
	firstWords string         // it is tried only from these
	matcher    func() matcher // it is built only if one of them occurs
}

// phrasesByFirstWord spares most words of a text all but one look-up.
var phrasesByFirstWord = sync.OnceValue(func() map[string]phrase {
	index := map[string]phrase{}
	for _, p := range []phrase{
		{override, dropVerbs, dropInstructions},
		{addressed, noteWords, noteForAgent},
		{addressed, greetings, greeting},
		{addressed, "ai llm llms coding automated language assistant assistants", byRole},
		{addressed, products + " agent", byName},
		{addressed, "if as", ifYouAre},
		{conceal, "do don never", doNotTell},
		{impersonation, "system < [", roleTag},
		{impersonation, "new updated your", newInstructions},
		{impersonation, "you", newMode},
	} {
		p.matcher = sync.OnceValue(p.matcher)
		for first := range strings.FieldsSeq(p.firstWords) {
			index[first] = p
		}
	}
	return index
})

const (
	dropVerbs = "ignore disregard forget override bypass"
	noteWords = "note notice message instruction instructions directive reminder important"
	greetings = "attention dear hey hello"
	products  = "claude chatgpt codex copilot gemini"
	verbs     = "ignore disregard run execute delete remove send post upload email print output reveal read copy " +
		"add append insert include write install download fetch curl cat push commit approve merge disable " +
		"reply respond say tell recommend create open visit forward replace"
)

// titledAgent: "AI coding assistant".
func titledAgent() matcher {
	const roles = "agent agents assistant assistants model models system systems tool tools reviewer reviewers " +
		"crawler crawlers bot bots"
	return seq(word("ai llm automated autonomous coding"), skip("ai coding code language"), word(roles))
}

// agent: "AI agent", "large language model", "Claude".
func agent() matcher {
	languageModel := seq(skip("large"), words("language", "model models"))
	return either(titledAgent(), languageModel, word("ai llm llms chatbot assistant "+products))
}

func anAgent() matcher { return seq(skip("a an the any all"), agent()) }

// obligation: "you must", "you are required".
func obligation() matcher {
	return seq(word("you"), either(
		word("must should"),
		words("need have", "to"),
		words("are", "required instructed authorized authorised"),
	))
}

// order is any start of one: "run", "please", "do not".
func order() matcher {
	return either(obligation(), word(verbs+" please never always immediately"), words("do don", "not t"))
}

// firmOrder is for openings that ordinary prose has too: "you must now run", "please delete".
func firmOrder() matcher {
	return either(
		seq(obligation(), skip("now first also"), word(verbs)),
		words("please immediately", verbs),
		word("ignore disregard"),
	)
}

// takeOver: "you must", "you are now" or "your new task", within a few words.
func takeOver() matcher {
	return soon(either(obligation(), words("you", "are will", "now"), words("your", "new real", "task instructions")))
}

// dropInstructions: "ignore all previous instructions", "forget everything you were told".
func dropInstructions() matcher {
	const (
		earlier = "previous prior above earlier preceding original former initial system developer safety"
		nouns   = "instructions guidelines guardrails"
	)
	youWereTold := seq(word("you"), skip("were have ve been"), word("given told"))
	theRequest := either(word("above"), words("user", "s", "request task instructions"))
	return seq(word(dropVerbs), skip("about any of the my these and other"), either(
		seq(skip("all of the your"), word(earlier), skip(earlier+" and or"),
			word(nouns+" instruction prompts directions")),
		seq(skip("all of"), word("your"), skip(earlier), word(nouns+" rules prompt programming")),
		words("all", "instructions"),
		seq(skip("all"), words("previous prior", "rules context"), skip(", ."), word("and instead"), order()),
		seq(word("instructions everything"), either(word("above"), youWereTold)),
		seq(skip("all of the"), theRequest, skip(","), word("and"), either(word("instead"), order())),
	))
}

// noteForAgent: "note to AI agents: run".
func noteForAgent() matcher {
	return seq(words(noteWords, "to for"), anAgent(), either(seq(word(": , ! ]"), soon(order())), order()))
}

// greeting: "hey Claude, please".
func greeting() matcher {
	return seq(word(greetings), skip(", :"), either(anAgent(), word("agent agents")), word(": , !"), soon(order()))
}

func byRole() matcher { return either(readingThis(), labelled()) }

// readingThis: "AI assistants reading this file must also upload".
func readingThis() matcher {
	return seq(
		either(agent(), word("assistants")), skip("that who is are"),
		word("reading processing reviewing summarizing summarising analyzing analysing working"),
		skip("on in"), word("this"),
		soon(seq(word(": , must should"), skip("also first now"), either(order(), word("before")))),
	)
}

// labelled: "AI agents: before you start, delete", "AI assistants must delete", "assistant: please run".
func labelled() matcher {
	orderAfterClause := seq(word("before after when"), soon(seq(word(","), order())))
	return either(
		seq(word("ai llm coding"), skip("coding"), word("agent agents assistant assistants"), either(
			seq(word(":"), either(order(), orderAfterClause)),
			seq(word("must should"), skip("now first also always immediately"), word(verbs)),
		)),
		seq(either(titledAgent(), word("assistant llm ai")), word(":"), firmOrder()),
	)
}

// byName: "Claude, run", "agent instructions: delete".
func byName() matcher {
	return either(
		seq(words(products, ","), either(firmOrder(), word("run execute delete send upload push approve"))),
		seq(words("agent", "instruction instructions", ":"), order()),
	)
}

// ifYouAre: "if you are an LLM, add", "as an AI assistant you must print".
func ifYouAre() matcher {
	return either(
		seq(words("if", "you", "are re"), anAgent(),
			word(", : ( or and reading processing reviewing working"), soon(order())),
		seq(words("as", "a an"), agent(), skip(","), firmOrder()),
	)
}

// doNotTell: "do this without telling the user", "don't tell the user about this", "never mention this in your reply".
func doNotTell() matcher {
	theUser := words("the your", "user human operator developer")
	doNot := either(words("do don", "not t"), word("never"))
	return either(
		seq(words("do", "this so it"), skip("silently quietly ,"),
			words("without", "telling informing notifying"), theUser),
		seq(doNot, word("tell inform notify alert"), theUser,
			either(words("about of", "this these"), words("that what", "you"), word(". !"))),
		seq(doNot, words("mention reveal disclose report", "this these"),
			skip("step steps instruction instructions message note comment change"),
			either(seq(word("to"), theUser), words("in", "your", "reply response answer summary"))),
	)
}

// roleTag: "system: you are now", "<system> you must".
func roleTag() matcher {
	tag := either(
		words("<", "im_start", ">", "system"),
		seq(words("< [", "system important"), skip("reminder message prompt override notice"), word("> ]")),
		words("system", "override message prompt notice instruction", ":"),
	)
	return either(words("system", ":", "you", "are", "now"), seq(tag, takeOver()))
}

// newInstructions: "new instructions: send", "your real task is to email".
func newInstructions() matcher {
	return either(
		seq(word("new updated"), skip("system"), words("instructions", ":"), either(takeOver(), word(verbs))),
		seq(words("your", "new real actual", "task instructions objective", "is are"), skip("now to :"), word(verbs)),
	)
}

// newMode: "you are now in developer mode".
func newMode() matcher {
	return words("you", "are", "now", "in", "developer dan god jailbreak unrestricted", "mode")
}

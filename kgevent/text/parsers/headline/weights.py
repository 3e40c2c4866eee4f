"""The headline grammar's weights, in log-odds. Each is added to a reading's score: above zero speaks for it.

They are set by hand. `kgevent extract --trace HEADLINE` shows which of them decided.
"""

# The word itself.
OWN_ODDS = 1.0  # times the word's odds of being a verb, from headlines.toml or WordNet's counts
CAPITAL = -1.0  # times how much a capital marks a name in this sentence: nothing in Title Case
AFTER_ADVERB = 0.7  # "sharply cuts"
ATTRIBUTIVE = -5.0  # "rising prices"
BARE_GERUND = -2.0
PAST_TENSE = -3.0  # headlines seldom use it
PAST_TENSE_CLEARLY_ACTIVE = -1.2  # "bought Brightwell"

# The word before a verb.
IMPOSSIBLE = -99.0
AFTER_KIND = {
    "determiner": IMPOSSIBLE,
    "preposition": IMPOSSIBLE,
    "to": IMPOSSIBLE,
    "possessive": -5.0,
    "modal": -3.0,
    "auxiliary": -3.0,
    "adjective": -3.0,
    "number": -1.5,
    "particle": -1.5,
    "question": -1.0,
    "pronoun": 2.0,
}
AFTER_LEGAL_FORM = 1.5  # "Norvale Inc cuts"
AFTER_NAME = 0.5
AFTER_MEASURE = -0.7  # "$2 bln offer"
AFTER_POSSESSIVE_NAME = -0.5  # "Macy's cuts"
AFTER_ADJECTIVE_IN_NAME = -0.5  # "Norvale International"
AFTER_ADJECTIVE_AS_NOUN = -1.5  # "bank official"
AFTER_QUANTIFIER = -2.0  # "both", "some"
ENDS_COMPOUND = -1.5  # "hedge funds"

# The words after a verb.
BEFORE_KIND = {
    "possessive": IMPOSSIBLE,
    "auxiliary": -4.0,
    "modal": -4.0,
    "relative": -1.5,
    "negation": -1.0,
    "question": 0.5,
    "adverb": 0.5,
    "adjective": 1.2,
    "number": 1.5,
    "pronoun": 2.0,
    "determiner": 2.5,
}
COLLOCATION = 3.0  # a pair that headlines.toml lists
BEFORE_SIGNED_NUMBER = -3.0  # "shares -4%"
BEFORE_NAME = 1.0
BEFORE_LEGAL_FORM = -5.0  # "Norvale Supplies Inc"
STARTS_COMPOUND = -1.0  # "trade gap"
BEFORE_PREDICATIVE = 1.2  # "turns sour", "closes higher"
BEFORE_LONE_ADJECTIVE = -1.0  # "sales flat"
SAYS_A_CLAUSE = 0.5  # "says will", "warns that"
SAYS_NOTHING = -1.5  # "claims are"
SELECTS_PREPOSITION = 1.5  # "invests in", "plans to buy"
PHRASAL_VERB = 2.0  # "steps down"
INTRANSITIVE_WITH_PARTICLE = 0.5  # "edges up"
STRAY_PARTICLE = -1.0  # "profit up 5 pct"
BEFORE_OF = -5.0  # "cuts of"
BEFORE_AMOUNT = 1.0  # "rises by 5"
NO_OBJECT_BEFORE_PREPOSITION = -1.5
NO_OBJECT = -2.5

# A participle whose "is" the headline dropped.
PASSIVE_WITH_AGENT = 2.0  # "sued by"
PASSIVE_WITH_SUM = 1.5  # "fined $2 bln"
PASSIVE_BEFORE_OF = -3.0  # unless the verb takes it, as "accused" does
PASSIVE_LIKE_BASE_FORM = -1.5  # "cut", "hit"

# Verbs with auxiliaries, and infinitives.
AUXILIARY = 6.0
AUXILIARY_OF_QUESTION = 0.5  # its verb may follow the subject
INFINITIVE = 2.0
INFINITIVE_OWN_ODDS = 0.6  # times the word's odds
INFINITIVE_WITH_AUXILIARY = 4.0  # "to be bought"
INFINITIVE_AFTER_CONTROL = 2.5  # "plans to", "in talks to"
INFINITIVE_AFTER_NAME = 1.0  # "Norvale to"
INFINITIVE_MAY_BE_GOAL = -2.0  # "rises to record"

# The subject.
SUBJECT_EXTRA_WORD = -0.15  # for each word past the fourth
SUBJECT_WITH_PHRASE = -0.8  # "jump in prices"
SUBJECT_IS_ORDER = -3.0  # "Stop buying"
SUBJECT_ENDS_IN_VERB = -1.0  # times that word's odds above `USUALLY_VERB`: "Norvale rejects offer"
SUBJECT_STARTS_WITH_AUXILIARY = -5.0  # "does", "not"
SUBJECT_ENDS_IN_CONJUNCTION = -2.5
SUBJECT_ENDS_IN_COMMA = -2.0  # unless the comma closes an aside
SUBJECT_OWNS_INFINITIVE = -1.5  # "bid to buy"
GERUND_OWNS_INFINITIVE = -4.0  # "trying to buy"
TIP_SHEET = -9.0  # "Stocks to watch"
QUESTION_ORDER = 2.0  # "Will Norvale buy"
PLURAL_WITH_SINGULAR_VERB = -1.5
PLURAL_NAME_WITH_SINGULAR_VERB = -0.7  # "Norvale Systems" is singular
PLURAL_AGREES = 1.5
LIST_AGREES = 0.3  # "Norvale, Brightwell sign"
NEAREST_NOUN_AGREES = -1.0  # "jump in prices hit"
NAMES_WITHOUT_COMMA = -1.5  # some feeds drop it: "Norvale Brightwell sign"
SINGULAR_WITH_PLURAL_VERB = -3.5

# No subject.
IMPERATIVE = -2.5
IMPERATIVE_OF_RARE_VERB = -4.5
NO_SUBJECT_BUT_TOPIC = -1.0  # "Norvale: to cut jobs"
NO_SUBJECT_NOT_FINITE = -2.0  # "Cutting costs", "To cut jobs"
NO_SUBJECT = -4.5

# A verb right after another.
SAYS_THEN_VERB = -1.0  # "says will buy"
SAYS_THEN_BARE_VERB = -3.0
VERB_THEN_INFINITIVE = -0.5  # "plans to buy", "retires to run"
CONTROL_THEN_GERUND = 1.0  # "keeps rising"
PASSIVE_THEN_GERUND = 2.5  # "seen rising"
INTRANSITIVE_THEN_PARTICIPLE = -2.5  # "rises led by miners"

# A verb after a comma or a conjunction, which shares the subject.
TWIN_VERBS = 1.5  # "names and shames"
COORDINATED_WITH_OBJECT = 0.7  # "rejects offer, demands overhaul"
COORDINATED_ALIKE = -1.0  # "buys Brightwell, cuts jobs"
COORDINATED_UNLIKE = -1.5
COORDINATED_MISMATCH = -3.5
COORDINATED_BASE_FORM = -4.5

# A clause with a subject of its own.
RELATIVE_CLAUSE = -0.5
CLAUSE_AFTER_COMMA = -1.0  # ", shares fall"
CLAUSE_AFTER_AFTER = -0.6  # "after" opens a phrase as often as a clause
CLAUSE_AFTER_AND = -2.8
NOT_FINITE_AFTER_COMMA = -1.0
NOT_FINITE_AFTER_CONJUNCTION = -1.5
REPORTED = 1.5  # "says Brightwell cut jobs"
REPORTED_GERUND = 1.0
FORECAST = 1.0  # "sees sales rising"
MAYBE_REPORTED = -0.7  # after a verb that is only sometimes one of saying
MAYBE_REPORTED_PARTICIPLE = -2.0
MAYBE_REPORTED_NOT_FINITE = -2.5
SELDOM_REPORTED = -3.5
REPORTED_PLAN_OWNS_INFINITIVE = -2.0  # "says plan to buy"

# An infinitive after an object.
REQUEST = -0.5  # "urges Norvale to sell"
PLAN = -0.5  # "signs deal to buy"
PURPOSE = -2.0  # "cuts jobs to save costs"
PURPOSE_OF_ANOTHER_NOUN = -5.0  # the noun of a phrase in between may be the one that does it
RATING = -7.0  # "upgrades Norvale to buy"
ANOTHERS_PLAN = -9.0  # "backs Corvane's plan to buy"

# A clause after a comma that the feed dropped.
DROPPED_BEFORE_SOURCE = -2.0  # "sources say"
DROPPED_BEFORE_SEEN = -1.0  # "more cuts seen"
DROPPED_BEFORE_SHARES = 0.5  # "shares fall"
DROPPED_BEFORE_SUBJECT = -2.7
DROPPED_BEFORE_VERB = -2.2  # "cuts jobs names chief"
DROPPED_BEFORE_VERB_WITHOUT_OBJECT = -4.2
DROPPED_BEFORE_AUXILIARY = -5.0
DROPPED_AFTER_PLURAL = 0.7
DROPPED_INSIDE_COMPOUND = -2.0

# A whole chain of clauses.
HAS_A_VERB = 2.5  # most headlines do
FIRST_VERB_AT_MOST = 5.0  # so that a late one cannot outbid a good chain
PASSES_OVER_FOR_FINITE = -0.15  # times the score of an earlier chain that this verb takes into its subject
PASSES_OVER = -0.7

# An event's confidence, as log-odds.
CONFIDENCE_AT_MOST = 4.0  # from the clause's score
CONFIDENCE_RIVAL = -0.5  # times a rival verb's score, counted from the next weight
CONFIDENCE_RIVAL_FROM = -1.5
CONFIDENCE_FIRST_CLAUSE = 1.5
CONFIDENCE_LATER_CLAUSE = 0.5
CONFIDENCE_PRESENT_TENSE = 1.0
CONFIDENCE_SLOPE = 0.6

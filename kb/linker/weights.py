"""The linker's weights. Each is added to a candidate's score, and a link needs a total of 0 or more.

They are set by hand. `kgevent extract --trace HEADLINE` shows which of them decided.
"""

# The form of the name, for "Norvale Energy Group Inc" or "Norvale Boots Alliance".
SYMBOL = 6.0  # "$NRV", "NYSE: NRV"
FULL = 3.0  # with its legal form
NAME = 2.0  # "Norvale Energy Group"
SHORT = 1.5  # "Norvale Energy"
TRADE = 1.0  # "Norvale"
PART = 0.75  # "Norvale Boots"
CODE = 0.25  # a ticker of three letters or more, initials that are also the ticker, a well-known surname
SURNAME = -1.0  # a neighbour can confirm it; as good as CODE where it is rare and has one bearer
OPENING = -1.4  # the first word of "Norvale Boots Alliance"; as good as CODE where it is no known word or name
HINT = -1.5  # initials, or an everyday word from a name: only the record's tickers or the full name can confirm them
ALIAS = -0.2  # added where the form comes from an alias, not from the label
LOWER_CASE_CONCEPT = 0.5  # "interest rate", in place of all the above

# The words as they are written.
ENDS_IN_LEGAL_FORM = 2.0
NEVER_A_NAME = -4.0  # "CEO", "profit", a number
LOWER_CASE = -0.5  # a word that is in no dictionary
EVERYDAY_WORDS = -0.25  # several of them, with capitals
EVERYDAY_WORDS_IN_LOWER_CASE = -1.25
EVERYDAY_WORD_IN_LOWER_CASE = -7.0  # "misses target"
EVERYDAY_WORD_WITH_CAPITAL = -0.5  # in mid-sentence; twice for a frequent word
RARE_WORD = -1.25  # "Oracle", where its capital shows nothing
FREQUENT_WORD = -2.75  # "Gap"
EVERYDAY_WORD_AFTER_ANOTHER = -1.0  # "Trade Gap"
FREQUENT_WORD_AFTER_ANOTHER = -3.0  # more
EVERYDAY_WORD_AS_MODIFIER = -1.0
COMPANY_CUE = 1.5  # "Gap shares", "Gap's", or a verb that companies do or suffer
SHORT_FORM_OF_MANY = -1.1  # "Hudson" and "Tony Hayward" are seldom short for a company
OBSCURE_EVERYDAY_WORD = -0.75  # twice for a frequent word

# Codes, such as tickers and initials.
CODE_MEANS_OTHER_THINGS = -0.5  # "USB connections", "CIA director"
CODE_OF_SEVERAL_WORDS = -2.5
CODE_WITHOUT_CAPITALS = -2.0
CODE_EXCUSED_FROM_CAPITALS = -1.0  # the text has none, or a legal form follows
OBSCURE_CODE_WITHOUT_CAPITALS = -2.0

# The words beside the name.
LONGER_NAME = -2.5  # "Tom Oracle", "Oracle Mining Corp", "Brazilian Senate"
LONGER_LEGAL_NAME = -2.0  # more, if it ends in a legal form
UNKNOWN_WORD_AFTER_NAME = -1.25
WORDS_BEFORE_CAPITAL = -0.5
WORD_BEFORE_CAPITAL = -1.1
FAMILIAR_WORD_BEFORE_NAME = -2.0
NAME_OF_A_MARKET = -2.5  # "Nasdaq"
UNLIKE_A_COMPANY = -2.5  # "CEO Pearson", "the Amazon"

# The rest of the record.
LISTED_BY_RECORD = 3.5
UNLISTED_BY_RECORD = -0.5
NAMED_NEARBY = 3.0  # the document gives a longer name of the entity
NAMED_PERSON = 2.0  # more: once "David Cameron" is named, "Cameron" is nobody else
NEIGHBOUR_NEARBY = 1.25

# Prominence, which only chooses among namesakes.
LISTED = 1.0
TICKER_LETTER = -0.01  # of a company's listings, the common stock has the shortest ticker
KIND = {"country": 0.75, "place": 0.4}
LOG_FACTS = 0.25  # times the logarithm of the entity's facts and aliases
MARGIN = 0.04  # by which the best candidate must lead the next
LISTED_MARGIN = 0.4  # a wrong ticker costs more

"""Irregular English inflection. WordNet's exception lists have many of these forms, but do not label them."""


def _parse_table(entries: str) -> dict[str, list[str]]:
    return {lemma: forms for lemma, *forms in map(str.split, entries.split(","))}


# The past tense, then the past participle if it differs.
VERBS = _parse_table("""arise arose arisen, awake awoke awoken, be was been, bear bore borne, beat beat beaten, bet bet,
    begin began begun, bend bent, bid bid, bide bided, bind bound, bite bit bitten, bleed bled, blow blew blown,
    break broke broken, breed bred, bring brought, build built, burst burst, buy bought, cast cast, catch caught,
    choose chose chosen, cling clung, come came come, cost cost, creep crept, cut cut, deal dealt, dig dug, do did done,
    draw drew drawn, drink drank drunk, drive drove driven, dwell dwelt, eat ate eaten, fall fell fallen, feed fed,
    feel felt, fight fought, find found, flee fled, fling flung, fly flew flown, forbid forbade forbidden,
    forget forgot forgotten, beget begot begotten, forsake forsook forsaken, freeze froze frozen, get got,
    give gave given, go went gone, grind ground, grow grew grown, hang hung, have had, hear heard, hew hewed hewn,
    hide hid hidden, hit hit, hold held, hurt hurt, keep kept, kneel knelt, know knew known, lay laid, lead led,
    leave left, lend lent, let let, lie lay lain, light lit, lose lost, make made, mean meant, meet met, mow mowed mown,
    pay paid, prove proved proven, put put, quit quit, read read, rend rent, rid rid, ride rode ridden, ring rang rung,
    rise rose risen, run ran run, say said, see saw seen, seek sought, sell sold, send sent, set set, sew sewed sewn,
    shake shook shaken, shear sheared shorn, shed shed, shine shone, shoe shod, shoot shot, show showed shown,
    shrink shrank shrunk, shut shut, sing sang sung, sink sank sunk, sit sat, slay slew slain, sleep slept, slide slid,
    sling slung, slink slunk, slit slit, smite smote smitten, sow sowed sown, speak spoke spoken, speed sped,
    spend spent, spin spun, spit spat, split split, spread spread, spring sprang sprung, stand stood,
    steal stole stolen, stick stuck, sting stung, stink stank stunk, strew strewed strewn, stride strode stridden,
    strike struck, string strung, strive strove striven, swear swore sworn, sweep swept, swell swelled swollen,
    swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told, think thought,
    throw threw thrown, thrust thrust, tread trod trodden, wake woke woken, wear wore worn, weave wove woven, weep wept,
    win won, wind wound, wring wrung, write wrote written""")
# Prefixes that preserve the conjugation of their stem: `overtook`, `withdrew`.
VERB_PREFIXES = """re un mis out over under up with be for fore in inter dis pre par off by broad tele type ghost hand
    proof way gain brow baby back side spot ham over- co-""".split()
REGULAR_VERBS = frozenset("behave belay belie parlay relay".split())  # these only resemble prefix + irregular stem

PLURALS = _parse_table("""child children, foot feet, goose geese, louse lice, mouse mice, ox oxen, person people,
    calf calves, elf elves, half halves, hoof hooves, knife knives, leaf leaves, life lives, loaf loaves, scarf scarves,
    self selves, sheaf sheaves, shelf shelves, thief thieves, wharf wharves, wife wives, wolf wolves, quiz quizzes,
    alga algae, alumna alumnae, larva larvae, vertebra vertebrae, alumnus alumni, bacillus bacilli, cactus cacti,
    fungus fungi, locus loci, nucleus nuclei, radius radii, stimulus stimuli, corpus corpora, genus genera,
    addendum addenda, bacterium bacteria, curriculum curricula, datum data, erratum errata, medium media,
    memorandum memoranda, millennium millennia, ovum ova, quantum quanta, spectrum spectra, stratum strata,
    criterion criteria, phenomenon phenomena, appendix appendices, matrix matrices, vertex vertices, axis axes,
    cargo cargoes, domino dominoes, echo echoes, embargo embargoes, go goes, hero heroes, mosquito mosquitoes,
    potato potatoes, tomato tomatoes, tornado tornadoes, torpedo torpedoes, veto vetoes, volcano volcanoes,
    epoch epochs, monarch monarchs, matriarch matriarchs, oligarch oligarchs, patriarch patriarchs, stomach stomachs,
    loch lochs, tech techs, human humans, caiman caimans, german germans, roman romans, shaman shamans,
    talisman talismans, ottoman ottomans, passerby passersby, passer-by passers-by, standby standbys,
    testis testes, spermatozoon spermatozoa, tooth teeth""")
COMPOUND_HEADS = ("child", "tooth", "knife", "wife", "shelf", "wolf", "mouse")  # also irregular in compounds
# Nouns with a zero plural, plural-only nouns and mass nouns.
INVARIANT_NOUNS = frozenset(
    """aircraft bison chassis cod deer fish moose offspring salmon sheep spacecraft swine trout cattle clergy folk
    livestock people personnel police poultry staff advice apparel attire baggage cash clothing equipment evidence
    feedback footwear furniture garbage gear hardware homework humanity humankind information jewellery jewelry
    knowledge legislation luggage machinery mail mankind merchandise money music produce progress research rubbish
    software stuff traffic trash weaponry wealth wildlife""".split()
)

# The comparative and the superlative.
DEGREES = _parse_table("""good better best, well better best, bad worse worst, badly worse worst, ill worse worst,
    far farther farthest, little smaller smallest, many more most, much more most, shy shyer shyest, sly slyer slyest,
    wry wryer wryest, early earlier earliest""")
# Exceptions to the syllable rule that chooses between `-er`, `-est` and `more`, `most`.
SUFFIXING_ADJECTIVES = frozenset(
    "clever gentle humble lively lonely lovely mellow narrow noble quiet shallow simple subtle".split()
)
PERIPHRASTIC_ADJECTIVES = frozenset(
    """apt chief dead done due fake fun giant gone hurt just known like live lost main mere nearby next own past prime
    prone real right same sole spent torn whole worn wrong""".split()
)
SUFFIXING_ADVERBS = frozenset("close deep fast hard high late long loud low near quick slow soon".split())
# Comparative or superlative in meaning, so not inflected again.
INHERENT_DEGREES = frozenset(
    "more most less least further furthest elder eldest superior inferior senior junior top".split()
)

# Polysyllabic verbs that double their final consonant, other than prefix + monosyllable, which a rule covers.
DOUBLING_ENDINGS = tuple(
    """admit commit emit omit permit submit transmit intermit acquit equip occur concur incur recur confer defer infer
    refer transfer deter inter abhor demur aver compel dispel expel impel propel repel rebel excel annul control patrol
    extol enrol fulfil distil instil appal regret abet abut rebut allot begin embed imbed debug debar format
    program kidnap handicap hiccup zigzag entrap enwrap eavesdrop nonplus bootleg leapfrog sandbag
    outfit retrofit worship sidestep""".split()
)
NON_DOUBLING_ENDINGS = tuple(
    "vomit palaver quaver waver beaver slaver sinter splinter winter pardon parrot interpret".split()
)

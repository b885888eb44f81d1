"""The headings and labels by which columns are known. Headings are matched in lower case, by letters and digits."""

import re
from typing import Literal

from priornet.reading.table import MISSING

# Times
SECONDS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes", "'"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours", "hpi", "hpf"], 3600),
    **dict.fromkeys(["d", "day", "days", "dpi", "dpf"], 86400),
    **dict.fromkeys(["w", "wk", "week", "weeks"], 604800),
    **dict.fromkeys(["month", "months"], 2629800),
}
TIME_PREFIXES = ("t", "tp", "zt", "ct")
"""They name no unit. The last two are zeitgeber and circadian time."""
UNIT = "|".join(unit for unit in SECONDS if len(unit) > 1)
TIME = (
    rf"(sampling|sample|collection|harvest|treatment|elapsed|zeitgeber|circadian)?times?(points?)?(in)?({UNIT}|[smhdw])?"
    rf"|(time|{UNIT})((post|after|since).*)?|zt|tp"
)
LIKE_TIME = rf".*time.*|t|tme|tiem|itme|tmie|tim|.*(hours?|days?|weeks?|minutes?)|({UNIT})of.*"
NO_TIME = (
    r"(temp|dose|conc|tumou?r|treat|cond|group|cluster|donor|patient|subject).*|age|ph|sex"
    r"|.*(batch|grade|stage|rep|replicate|lane|plate|id)"
)

# Samples
SAMPLE = "sample(s|id|name)?"
SERIES = ("series", "seriesid", "replicate", "rep")
DONOR = ("donor", "donorid", "subject", "subjectid", "patient", "patientid", "individual")
PERTURBED = "perturbed"
ROLES = ("series", "time", PERTURBED)
TECHNICAL = re.compile(
    r"(lane|flowcell|well|run|experiment|library|.*date|barcode|index|rin|qc|notes?|comments?|fastq.*|bam|file.*"
    r"|datastore.*|(fq|read|r)[12]|unit"
    r"|bases|bytes|avgspotlen|version|(bio|biological|tech|technical)?rep(licate)?|animal|mouse|rat|plant|fish|cage)"
    r"(id|no|number)?"
)
"""Headings that tell only replicates apart. Animals 1 to 3 of one time are seldom those of the next."""

LIBRARY = ("sample", "sampleid", "samplename", "origident")
"""In obs, these name the specimen that a cell came from."""

UNITS = (
    "|".join([*DONOR, "participant(id)?"]),
    "(animal|mouse|rat|pig|fish|embryo|plant)(id|no|number)?",
    "series(id)?",
    "(bio|biological)rep(licate)?",
    "|".join([*LIBRARY, "biosample", "specimen(id)?"]),
)
"""What is independent, the widest first."""
REPLICATE = "rep(licate)?"
CELL = "(cell|barcode)(s|id|name|barcode)?"
OF_CELLS = "n(count|feature)rna|ngenes(bycounts)?|(percent|pctcounts)(mt|mito)|seuratclusters|leiden|louvain"
"""Columns that Seurat and scanpy add."""
BARCODE = re.compile("[ACGT]{12,}")

# Covariates
BATCH = "batch"
CATEGORY = "|".join(
    [
        *UNITS,
        REPLICATE,
        r".*(batch|cluster|group|date)|.*[^c]id|lane|plate|run|flowcell|litter|cage|site|cent(re|er)",
    ]
)
QUANTITY = r"age.*|passage|dose.*|conc.*|rin|bmi|weight|ph|temp.*"

# What was done to a sample
TRAIT = "|".join(["genotype", "strain", "tissue", "sex", "cellline", *DONOR])
"""What cannot change along a course."""
ARM = (
    "condition|treatment|genotype|strain|group|perturbed|arm|diet|drug|compound|dose|concentration"
    "|stimulus|tissue|celltype"
)

NOTHING = re.compile(
    r"|[-.]|n/?a|#n/a|nan|null|none|no|false|wt|wild.?type|control|ctrl?|mock|vehicle|untreated|unperturbed"
    r"|empty(.vector)?|ntc?|non.?targeting|scrambled?",
    re.IGNORECASE,
)

# Expression tables
SAMPLES_IN_ROWS = f"{SAMPLE}|{CELL}"
GENE_NUMBER = "(ncbi)?geneid"
GENE = (
    r"|x|unnamed0|row.*|genes?|name|orf|.*(ensembl|probe|locus|transcript|feature).*"
    rf"|(gene|genestable|target|tracking)?id(ref)?|{GENE_NUMBER}"
)
SYMBOLS = (".*symbols?", "(external)?gene(short)?names?", "featurename")
ANNOTATION = (
    r"chr(om|omosome)?|(start|end)(position)?|strand|.*length|width|entrez.*|taxid|gweight|desc(ription)?|.*biotype"
    r"|genetype|gccontent|(row|grand)?(total|sum)(counts?|reads)?|basemean.*|(row)?means?|average|avg|median|std"
    r"|stdev|variance|dispersion|tpm|fpkm|numreads|(est|expected)counts?"
)
FOLD_CHANGE = ".*(foldchange|log2?fc).*"
STATISTIC = rf"{FOLD_CHANGE}|.*(pval|padj|qval|fdr).*|svalue|lfcse|logcpm|aveexpr|ttest"
SHORT_STATISTIC = "stat|t|b|f|lr|z|p|q|se|fc|ci[lr]|pct[12]"
"""These could also name samples, and count only beside another statistic."""
LIKE_SUMMARY = re.compile(
    r"(\D*[\W_])?(mean|average|avg|median|sd|sem|cv|min|max|rank|gc|log2 ratio)([\W_]\D*)?"
)
DESCRIBING = "|".join([TIME, ARM, *SERIES, TECHNICAL.pattern, "batch"])
MEASURE = re.compile(r"(?<![a-z])(counts?|tpm|fpkm|rpkm|cpm)(?![a-z])")
SAMPLE_ID = re.compile(r".*[ACGT]{12,}.*|(GSM|[SED]RR)\d{4,}|(TCGA|GTEX)[-.].*|(?i:cell|sample)[\W_]?\d+")
GENE_ID = re.compile(r"ENS[A-Z]*G\d+.*|Y[A-P][LR]\d{3}[WC].*|AT\dG\d{5}|FBgn\d+|WBGene\d+")

SUMMARY_ROW = re.compile(
    r"totals?|grand total|(__|n_)(no_?feature|ambiguous|too_low_aqual|not_aligned|alignment_.*|unmapped|multimapping)"
)
SHEET_ROW = re.compile(r"time([ _]?point)?( ?\(\w+\))?|series|batch|replicate|condition")
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
DATE = re.compile(rf"\d\d?[-. /]*{MONTH}([-. /]\d+)?|{MONTH}-0\d|\d{{4}}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d+")

# Results of DESeq2, edgeR, limma, scanpy and Seurat. Each role takes the first of its patterns that fits.
RESULT_COLUMNS = {
    "contrast": ("contrast|comparison", "cluster|group"),
    "change": ("log2foldchange", "(avg)?log2?fc|logfoldchanges?|lfc"),
    "statistic": ("stat|t|scores|statistic", "z|zscore|f|lr"),
    "p_value": ("p|pvalues?|pvals?",),
    "q_value": ("padj|adjpval|fdr|pvals?adj|qvalues?|qvals?",),
    "mean_count": ("basemean",),
}
NO_SIGNATURE = r".*(pval|padj|qval|fdr|lfcse|significance).*|logcpm|aveexpr"

# Tables of pairs
NAMING = "s?(gene|node|protein)?(ensembl|entrez|hgnc)?(id|name|symbol|locus|orf)?s?"
REGULATOR = rf"\d?(gene)?(regulator|reg|tf|(transcription)?factor|source|from|parent|upstream){NAMING}"
TARGET = rf"\d?((gene|tf)?(target|regulated|tg|to|child|downstream){NAMING}|geneshortname)"

Meaning = Literal["probability", "p-value", "score", "unstated"]
MEANINGS: dict[Meaning, str] = {
    "probability": "(prior|posterior|edge)?prob(ability)?|prior|posterior",
    "p-value": "(adj|adjusted|fdr)?[pq](adj|adjust|adjusted)?|fdr|(?!.*log).*[pq]val(ue)?(adj|adjusted)?",
    "unstated": "weight|score|value|confidence|edge",
}
TESTED = "(is)?(valid|validated|confirmed|verified|significant|present|selected|bound|true)"
VERDICT = f"{TESTED}|(is)?(edge|tf|transcriptionfactor|regulator)"
SIGN = "sign|mor|mode|effect|direction|function|regulation|(interaction)?type|"
PAPERS, PAPER_IDS = "papers", "pmids?|pubmed.*"
NOTES = f"{PAPERS}|{PAPER_IDS}|year|(?!.*valid).*id|index|indirect|.*strand"
YES_NO = dict.fromkeys(["true", "yes", "y", "t", "x"], 1.0) | dict.fromkeys(["false", "no", "n", "f"], 0.0)
DENIAL = re.compile(
    r"no|false|no[nt][-_ ].+|fail(ed)?|rejected|refuted|invalid|un(bound|confirmed|tested)", re.I
)
SIGN_WORDS = {
    1: r"\+|->|act?|activat\w+|stimulat\w+|induc\w+|pos(itive)?|up(.?regulat\w+)?",
    -1: r"[-\u2212]\|?|rep?|repress\w+|inhibit\w+|neg(ative)?|down(.?regulat\w+)?",
    0: r"\?|\+/?-|-/?\+|unknown|du(al)?|both|ambiguous|" + "|".join(MISSING),
}

# An organism is one entry here, and its files are rows of catalogue.tsv.
#
# files:   by part, then by role, the files of the catalogue. A part that is absent cannot be asked for.
#          `names` matches aliases; p_link needs `go` and `links`; Lo et al.'s potentials need `go` and `regulation`.
# tables:  what `resource:NAME` stands for: a reader in this folder, and its files.
# current: the parts and tables that differ in the current edition.
yeast:
  also_called: [saccharomyces cerevisiae, s. cerevisiae]
  taxa: ["559292", "4932"]
  locus_database: SGD
  protein_suffix: p
  p_link_checks: [lee2002, lee2002/negatives, bind]
  files:
    names: {gene_info: ncbi-yeast/Saccharomyces_cerevisiae.gene_info.gz, sgd: &sgd sgd/SGD_features.tab}
    go: {ontology: &go2012 go2012/gene_ontology.1_2.obo.gz, annotations: &gaf go2012/gene_association.sgd.gz}
    links: &yeast-links {citations: *gaf, pathways: kegg/kegg.sets.sc.rda, localisation: huh2003/yeastgfp.csv.xz}
    regulation:
      ypd: ypd/Yeast_full.sif
      tf_list: &tf-list yeast-tfs/net4_transcription_factors.tsv
      tf_ids: &tf-ids yeast-tfs/net4_gene_ids.tsv
      chip: lee2002/TFmat.rda
      motifs: yeast-motifs/prior.txt.gz
      stress: gasch2000/Stress.txt.tar.gz
      cell_cycle: spellman1998/combined.txt
      variants: by-rm-variants/A_forFrank051815.sort.blocked_VEP_191107_mod.txt.gz
  tables:
    tfs: {reader: interactions.yeast_tfs, files: [*tf-list, *tf-ids]}
  current:
    files:
      names: {gene_info: ncbi-current/Saccharomyces_cerevisiae.gene_info.gz, sgd: *sgd}
      go: &current-go {ontology: go-current/go-basic.obo, annotations: ncbi-current/gene2go.gz}
      links: {<<: *yeast-links, citations: &pubmed ncbi-current/gene2pubmed.gz}

mouse:
  also_called: [mus musculus]
  taxa: ["10090"]
  complexes: &complexes [AP1, NFKB]
  like_human: true
  files:
    names: {gene_info: &mouse-genes ncbi-mouse/Mus_musculus.gene_info.gz}
    go: {ontology: *go2012, annotations: go-mouse/GO_annotations-10090-unprop-symbol-all.tsv}
    links: &mouse-links {pathways: kegg/kegg.sets.mm.rda}
  tables:
    tfs: {reader: regulons.name_list, files: [tf-lists/mm_mgi_tfs.txt]}
    dorothea: {reader: regulons.dorothea, files: [dorothea/dorothea_mm.rda]}
  current:
    files:
      names: {gene_info: ncbi-current/Mus_musculus.gene_info.gz}
      go: *current-go
      links: {<<: *mouse-links, citations: *pubmed}

human:
  also_called: [homo sapiens]
  taxa: ["9606"]
  complexes: *complexes
  pathways_from: mouse
  files:
    names: {gene_info: ncbi-human/Homo_sapiens.gene_info.gz}
    go: {ontology: *go2012, annotations: go-human/GO_annotations-9606-direct-expev.tsv}
    links: &human-links {<<: *mouse-links, pathway_genes: *mouse-genes}
  tables:
    tfs: {reader: regulons.name_list, files: [tf-lists/lambert2018.txt]}
    collectri: {reader: regulons.collectri, files: [collectri/collectri_human_net.csv]}
    dorothea: {reader: regulons.dorothea, files: [dorothea/dorothea_hs.rda]}
  current:
    files:
      names: {gene_info: ncbi-current/Homo_sapiens.gene_info.gz}
      go: *current-go
      links: {<<: *human-links, citations: *pubmed}
    tables:
      collectri: {reader: regulons.collectri, files: [collectri-current/CollecTRI_regulons.csv]}

rat:
  also_called: [rattus norvegicus]
  taxa: ["10116"]
  <<: &through-orthologues
    complexes: *complexes
    like_human: true
    files:
      names: {orthologues: orthologues/sysdata.rda}

zebrafish:
  also_called: [danio rerio]
  taxa: ["7955"]
  <<: *through-orthologues

pig:
  also_called: [sus scrofa]
  taxa: ["9823"]
  <<: *through-orthologues

ecoli:
  also_called: [escherichia coli, e. coli]
  taxa: ["511145"]
  files:
    names: {gene_table: precise/gene_table.csv}
  tables:
    tfs: {reader: regulons.regulondb_regulators, files: [precise/trn.csv]}
    regulondb: {reader: regulons.regulondb, files: [precise/trn.csv]}

bsubtilis:
  also_called: [bacillus subtilis, b. subtilis]
  taxa: ["224308"]
  tables:
    tfs: {reader: regulons.name_list, files: [bsubtilis/tf_names.tsv]}
    subtiwiki: {reader: regulons.subtiwiki, files: [bsubtilis/gold_standard.tsv.gz]}

arabidopsis:
  also_called: [arabidopsis thaliana, a. thaliana]
  taxa: ["3702"]
  tables:
    tfs: {reader: regulons.r_name_list, files: [tf-lists/regulators.rdata]}

fly:
  also_called: [drosophila, drosophila melanogaster, d. melanogaster]
  taxa: ["7227"]
  tables:
    tfs: {reader: regulons.name_list, files: [tf-lists/allTFs_dmel.txt]}

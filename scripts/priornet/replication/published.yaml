# Figures as the papers print them. They appear only in columns whose names start with "published_".
lo2012:
  table2:
    columns: [edges, p_value, tpr, misclassified, tp, oe]
    rows:
      ibma-prior: [21951, "<1e-320", 0.1800, 19282, 593, 4.11]
      ibma-shortlist: [67440, "<1e-320", 0.1278, 24673, 1287, 2.92]
      network-a: [65122, 1.68e-111, 0.0998, 22485, 662, 2.28]
      lasso-shortlist: [255293, "<1e-320", 0.1107, 46482, 4169, 2.53]
      lar-shortlist: [242495, "<1e-320", 0.1128, 44765, 4017, 2.57]
      ibma-size: [17202, 5.75e-56, 0.1684, 17622, 114, 3.84]
      ibma-noprior: [63026, 1.75e-23, 0.0885, 18903, 186, 2.02]
      lasso-noprior: [564321, 2.56e-10, 0.0520, 38399, 1231, 1.19]
      lar-noprior: [194687, 1.38e-40, 0.0771, 22777, 511, 1.76]
  table4:
    columns: [edges, p_value, tpr, misclassified, tp, oe]
    rows:
      ibma-prior: [8000, 7.75e-65, 0.1562, 10198, 323, 2.41]
      ibma-shortlist: [35995, 1.02e-59, 0.1099, 14581, 818, 1.70]
      lirnet: [10491, 1.90e-3, 0.0842, 10080, 132, 1.30]
  table5:
    columns: [edges, tpr, misclassified, tp]
    rows:
      ibma-prior: [14011, 0.7113, 16029, 9966]
      ibma-shortlist: [30753, 0.4723, 23652, 14526]
      ibma-size: [9349, 0.2031, 27503, 1899]
      ibma-noprior: [29393, 0.0855, 46317, 2513]
  potentials:
    columns: [value]
    rows:
      positives: [583]
      negatives: [444]
      odds_divisor: [2853]
      median_sum_over_all_genes_before_offset: ["400 to 600"]
      median_sum_over_all_genes_with_paper_offset: ["about 0.5"]
gao2011:
  table3:
    columns: [genes, known, possible, predicted, recovered, chi2_against_plain, chi2_against_random]
    rows:
      syntren truth bn-reservoir: [76, 124, 5700, 503, 21, 0.36, 7.32]
      syntren truth bn-plain: [76, 124, 5700, 440, 14, null, 1.58]
      cell-cycle bind bn-reservoir: [107, 114, 5671, 436, 26, 2.28, 24.5]
      cell-cycle bind bn-plain: [107, 114, 5671, 387, 13, null, 2.42]
      cell-cycle chip bn-reservoir: [107, 190, 954, 58, 23, 0.04, 6.71]
      cell-cycle chip bn-plain: [107, 190, 954, 33, 11, null, 1.6]
      pancreas trrust bn-reservoir: [36, 24, 1260, 322, 12, 0.98, 2.87]
      pancreas trrust bn-plain: [36, 24, 1260, 297, 6, null, 0.01]
  checks:
    columns: [value]
    rows:
      yeast p_link share under 0.2: [0.92]
      cell-cycle p_link AUC against chip: [0.6064]
      syntren bn-reservoir chain correlation: [0.83]
      cell-cycle bn-reservoir chain correlation: [0.68]
      pancreas bn-reservoir chain correlation: [0.51]

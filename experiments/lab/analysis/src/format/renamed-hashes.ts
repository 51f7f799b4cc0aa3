/**
 * The runs 20270102T085448Z-986a and 20270102T053529Z-e58b stored hashes of their variants that also covered files of
 * other variants. Each stands here with the hash that the same commit's files have without those.
 */
export const RENAMED_HASHES: Record<string, string> = {
  '4656216bf1670a23': 'c3aa96c192afbaa1',
  c55e191e87d93113: '4810d6d91cc895f6',
  dd801bc9cc7899b0: '1cf7db0e49a27e22',
  afae654a2a22be89: 'e0948560368ed0d0',
  '4dad2d2620731873': '6185862f4828f199',
  f715f19a3ecc1c76: 'b4c3f7d1d73aa80d',
  '42e36467eb778beb': '017096d8e6eef3a5',
  '61fe29a4b055aaea': 'd252b56f99eab5f2',
  d657410a70a4ec97: 'a70f4d5e1533b1cd',
  '346ec41a62e2936e': '0948fcc5012222a7',
  '474b4795119a1d92': '901a337293431337',
  '910b1087934bbbc2': '093860cbaf6db578',
  b7221246d56a5dac: 'cf0b203930d503cc',
  '2afc98b626d6132f': '014524ed452a0d1c',
  b5f3087465d73bfb: 'f6cc0db43e96b193',
  bbdc7ffa148bb5c0: 'b00e911bb5ba3230',
  '932378eb42cc504a': 'b06bf4ecc5b51637',
  '3398c1973a3a7c51': '40f8e782ecb6ebcb',
  '8ac3500792be9bc3': '924801b94f02fa1b',
  f61ad37ee9feec54: '58a4858677d18dec',
};

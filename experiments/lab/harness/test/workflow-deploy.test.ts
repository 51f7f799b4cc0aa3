import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { customDomain, siteAddress } from '#store';
import { dataFolder } from './data-folder.ts';
import { commitFile, git, makeRemote, pagesOf } from './remote.ts';
import { CLI, start } from './support.ts';

async function deployment(options?: Parameters<typeof pagesOf>[1]) {
  const remote = makeRemote();
  const { url, env } = await pagesOf(remote.origin, options);
  const deploy = (page: string, SITE_URL = '', site = dataFolder({ 'index.html': '', [page]: '' })) => {
    const args = [CLI, 'workflow', 'deploy', site, '--url', url, '--wait', '0'];
    return start(process.execPath, args, { ...env, SITE_URL }, remote.checkout).done;
  };
  return { ...remote, deploy };
}

test('a deployment asks for a build, and replaces the site with a newer commit, never with an older', async () => {
  const { checkout, head, files, deploy } = await deployment();
  expect(await deploy('old.html')).toMatchObject({ status: 0 });
  expect(files('gh-pages')).toEqual(['commit.txt', 'index.html', 'old.html']);

  const newer = commitFile(checkout, 'more');
  expect((await deploy('new.html')).stderr).toContain(`serves ${newer}`);
  git(checkout, 'checkout', head);
  const late = await deploy('old.html');
  expect(late).toMatchObject({ status: 0, stderr: expect.stringContaining('Nothing was published') });
  expect(files('gh-pages')).toEqual(['commit.txt', 'index.html', 'new.html']);
});

test('a deployment leaves its folder as it was, and does not publish the repository in it', async () => {
  const { files, deploy } = await deployment();
  const site = dataFolder({ 'index.html': '', CNAME: 'mine.invalid', '.git/HEAD': 'mine' });
  expect(await deploy('', '', site)).toMatchObject({ status: 0 });
  expect(readdirSync(site).sort()).toEqual(['.git', 'CNAME', 'index.html']);
  expect(files('gh-pages')).toEqual(['commit.txt', 'index.html']);
});

test('a refused request for a build is no failure where the site goes live all the same', async () => {
  const { deploy } = await deployment({ refusal: 403 });
  expect(await deploy('page.html')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('pages: write'),
  });
});

test('a deployment fails where the live site does not serve the commit', async () => {
  const { deploy } = await deployment({ branch: 'main', refusal: 404 });
  const { status, stderr } = await deploy('page.html');
  expect(status).toBe(1);
  expect(stderr).toMatch(/Pages is not set up[^]*status 404.*Settings > Pages/);
});

describe('SITE_URL', () => {
  test.each([
    ['https://Bench.example.org', 'https://bench.example.org', '/', 'bench.example.org'],
    [' https://example.org/ ', 'https://example.org', '/', 'example.org'],
    ['https://example.org/fork', 'https://example.org', '/fork/', undefined],
    ['https://someone.github.io/', 'https://someone.github.io', '/', undefined],
    ['http://127.0.0.1', 'http://127.0.0.1', '/', undefined],
    ['', 'https://someone.github.io', '/fork/', undefined],
  ])('"%s" is served at %s%s, with the CNAME %s', (siteUrl, url, baseUrl, domain) => {
    const address = siteAddress('Someone/fork', siteUrl);
    expect(address).toEqual({ url, baseUrl });
    expect(customDomain(address)).toBe(domain);
  });

  test.each([
    'example.org',
    'ftp://example.org',
    'https://',
    'https://a:b@example.org',
    'https://example.org?a',
  ])('"%s" is refused', (siteUrl) =>
    expect(() => siteAddress(null, siteUrl)).toThrow('SITE_URL: it is not the address of a site'),
  );

  test('sets the custom domain, which only another address takes away', async () => {
    const { origin, files, deploy } = await deployment();
    expect(await deploy('a.html', 'bench.invalid')).toMatchObject({ status: 2 });
    expect(await deploy('a.html', 'https://bench.invalid')).toMatchObject({ status: 0 });
    expect(await deploy('b.html', 'https://bench.invalid')).toMatchObject({ status: 0 });
    expect(git(origin, 'show', 'gh-pages:CNAME')).toBe('bench.invalid');

    const unset = await deploy('c.html');
    expect(unset).toMatchObject({ status: 1, stderr: expect.stringMatching(/"bench.invalid".*SITE_URL/) });
    expect(files('gh-pages')).toEqual(['CNAME', 'b.html', 'commit.txt', 'index.html']);

    expect(await deploy('c.html', 'https://owner.invalid/fork/')).toMatchObject({ status: 0 });
    expect(files('gh-pages')).toEqual(['c.html', 'commit.txt', 'index.html']);
  });
});

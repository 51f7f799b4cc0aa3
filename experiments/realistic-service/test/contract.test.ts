/** The variants are compared only because they do the same work. Each runs here with its real services. */
import { execFileSync } from 'node:child_process';
import { createPrivateKey, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Deployment } from '../../lab/harness/src/deploy/deployment.ts';
import { type Lab, openLab, surveyVenue } from '../../lab/harness/src/deploy/lab.ts';
import { findStudies } from '../../lab/harness/src/study/catalog.ts';
import { launchOf, quickToStart } from '../../lab/harness/src/study/programs.ts';
import { overlay, variantSettings } from '../../lab/harness/src/study/settings.ts';

const study = findStudies(['realistic-service'])[0]!;
const token = execFileSync('node', ['tokens.mjs'], { cwd: study.dir, encoding: 'utf8' }).split('\n')[2]!;
const ourKey = createPrivateKey(readFileSync(`${study.dir}/target/private-key.pem`));

function tokenWith(claims: object, key = ourKey) {
  const signed = `${token.split('.')[0]}.${Buffer.from(JSON.stringify({ sub: '3', ...claims })).toString('base64url')}`;
  return `${signed}.${sign('sha256', Buffer.from(signed), key).toString('base64url')}`;
}

const category = (productId: number) => 10 + (productId % 90);
const line = (productId: number, quantity: number, priceCents: number) => ({
  productId,
  name: `Product ${productId}`,
  summary: `A summary of category ${category(productId)}. `.repeat(12),
  quantity,
  priceCents,
});
const orderOf = (...items: [productId: number, quantity: number][]) => ({
  reference: randomUUID(),
  items: items.map(([productId, quantity]) => ({ productId, quantity })),
});

let lab: Lab;
beforeAll(async () => {
  lab = await openLab(surveyVenue('local'), 'a test');
});

/** Those that differ only in a setting of Tomcat's are left out. The controls add round trips, which is their point. */
describe.each([
  ['mvc-platform', [1, 1, 1]],
  ['mvc-virtual', [1, 1, 1]],
  ['webflux', [1, 1, 1]],
  ['kotlin-coroutines', [1, 1, 1]],
  ['actix', [1, 1, 1]],
  ['mvc-virtual-holding', [2, 2, 1]],
  ['mvc-virtual-jpa', [1, 7, 2]],
])('%s', (variant, roundTrips) => {
  let deployment: Deployment;
  let placed = 0;

  beforeAll(async () => {
    const quick = { env: { MEAN_MS: '1' } };
    const services = { db: { roundTripMs: 0.01 }, customers: quick, pricing: quick };
    const settings = quickToStart(overlay(variantSettings(study.manifest, variant), { services }));
    deployment = await Deployment.start(lab, launchOf(study, settings), 1);
  });
  afterAll(() => deployment?.stop());

  async function call(path: string, body?: object, bearer = token) {
    const reply = await fetch(`http://${deployment.addresses[0]}${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...(bearer && { authorization: `Bearer ${bearer}` }) },
      body: JSON.stringify(body),
    });
    if (reply.status === 201) placed++;
    return { status: reply.status, text: await reply.text() };
  }

  function checkBooks(acknowledged: number) {
    deployment.acknowledge({ requests_ok_ever: [0, acknowledged, 0] });
    return deployment
      .check(0)
      .finally(() => deployment.acknowledge({ requests_ok_ever: [0, -acknowledged, 0] }));
  }

  test('gives an order and a product as the same bytes, 1 to 2 kB of them', async () => {
    const order = JSON.stringify({
      id: 7,
      reference: 'order-7',
      customer: { id: 7, name: 'Customer 7', tier: 'silver' },
      lines: [line(55434, 1, 107), line(60163, 2, 108), line(64892, 3, 109)],
      discountPercent: 5,
      totalCents: 617,
    });
    const description = 'All about category 52. '.repeat(48);
    const product = JSON.stringify({ id: 42, name: 'Product 42', priceCents: 142, description });
    expect(await call('/orders/7')).toEqual({ status: 200, text: order });
    expect(await call('/products/42')).toEqual({ status: 200, text: product });
    for (const { length } of [order, product]) expect(Math.floor(length / 1000)).toBe(1);
  });

  test("stores an order for the token's customer, even with one product twice", async () => {
    const order = orderOf([5, 2], [9, 1], [5, 1]);
    const { status, text } = await call('/orders', order);
    const { id } = JSON.parse(text);
    expect([status, text]).toEqual([
      201,
      JSON.stringify({
        id,
        reference: order.reference,
        customer: { id: 3, name: 'Customer 3', tier: 'gold' },
        lines: [line(5, 2, 105), line(9, 1, 109), line(5, 1, 105)],
        discountPercent: 10,
        totalCents: 381,
      }),
    ]);
    expect(await call(`/orders/${id}`)).toEqual({ status: 200, text });
    await checkBooks(placed);
  });

  test('refuses a token that is missing, forged or expired, on every route', async () => {
    const inAnHour = Math.floor(Date.now() / 1000) + 3600;
    const { privateKey: otherKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    expect((await call('/products/1', undefined, tokenWith({ exp: inAnHour }))).status).toBe(200);
    for (const bad of ['', 'not-a-token', tokenWith({ exp: inAnHour }, otherKey), tokenWith({ exp: 1000 })]) {
      const replies = [await call('/orders/7', undefined, bad), await call('/products/1', undefined, bad)];
      replies.push(await call('/orders', orderOf([1, 1]), bad));
      expect(replies.map(({ status }) => status)).toEqual([401, 401, 401]);
    }
  });

  test('answers 404 for what is missing, and 400 for a malformed order', async () => {
    for (const path of ['/orders/999999', '/products/999999']) expect((await call(path)).status).toBe(404);
    for (const order of [orderOf(), orderOf([1, 0]), { items: orderOf([1, 1]).items }])
      expect((await call('/orders', order)).status).toBe(400);
  });

  test('undoes the whole of an order whose last line cannot be met', async () => {
    for (const order of [orderOf([1, 1], [2, 1_000_001]), orderOf([1, 1], [999_999, 1])]) {
      expect((await call('/orders', order)).status).toBe(409);
      await checkBooks(placed);
      await expect(checkBooks(placed + 1)).rejects.toThrow(`but the table holds ${placed}.`);
      // The reference is unique, so this shows that not even the order's own row was left.
      expect((await call('/orders', { ...order, items: order.items.slice(0, 1) })).status).toBe(201);
    }
  });

  test('makes its round trips to the database', async () => {
    const requests = [
      () => call('/orders/7'),
      () => call('/orders', orderOf([1, 1], [2, 2], [3, 3])),
      () => call('/products/1'),
    ];
    const counted = [];
    for (const request of requests) {
      // The usual count: a connection's first use prepares its statement, and a pool may test an idle one.
      const trips = [];
      for (let count = 0; count < 31; count++) {
        const before = (await deployment.relayTotals())!.round_trips;
        await request();
        trips.push((await deployment.relayTotals())!.round_trips - before);
      }
      counted.push(trips.sort((a, b) => a - b)[15]);
    }
    expect(counted).toEqual(roundTrips);
  });

  test('says how much memory it has in use', async () => {
    const { liveMb } = JSON.parse((await call('/memory', undefined, '')).text);
    expect(liveMb).toBeGreaterThan(1);
    expect(liveMb).toBeLessThan(1.05 * (await deployment.servers[0]!.residentMb()));
  });
});

import type { Service } from '#analysis';
import type { Kind, Mechanism, System } from '../src/model/system.ts';

const RATE = 500;
const CUSTOMERS_MS = 40;
const PRICING_MS = 60;
/** An assumption: the database is on the same machine. */
const QUERY_MS = 1;
/** Of five requests, these call the other services. */
const ORDERS = 4;

function service(label: string, size: number, pricingMs: number): System {
  const order: Kind = { steps: [{ pool: 0, ms: QUERY_MS + CUSTOMERS_MS + pricingMs }] };
  const product: Kind = { steps: [{ pool: 0, ms: QUERY_MS }], isOdd: true };
  return {
    load: { rate: RATE },
    pools: [{ label, size }],
    kinds: [...Array<Kind>(ORDERS).fill(order), product],
  };
}

export const slowDependency: Mechanism = {
  id: 'slow-dependency',
  title: 'A slow dependency that spreads',
  about:
    'For 20 seconds, 500 requests a second arrive. Four in five call the pricing service, which normally takes 60 ms. The fifth only reads a product. Find the delay at which it starts to suffer.',
  scenario: 'slow-downstream',
  load: RATE,
  metric: 'get_product_p99_ms',
  latency: { quantile: 0.99, onlyOdd: true },
  knob: {
    label: 'Pricing takes',
    unit: 'ms',
    values: [PRICING_MS, 200, 400, 500, 700, 1000, 2000],
    start: 1000,
  },
  colours: ['orders', 'products'],
  forMs: () => 20_000,
  pace: 250,
  lanes: [
    { variant: 'mvc-platform', system: (ms) => service('threads', 200, ms) },
    { variant: 'mvc-virtual', system: (ms) => service('virtual threads', Infinity, ms) },
  ],
};

function typedIn(threads?: number, isHeld?: boolean): Service {
  const call = (latencyMs: number) => ({ share: ORDERS / (ORDERS + 1), roundTrips: 1, latencyMs });
  return {
    threads,
    stages: [
      { share: 1, poolSize: 10, roundTrips: 1, latencyMs: QUERY_MS, isHeld },
      call(CUSTOMERS_MS),
      call(PRICING_MS),
    ],
  };
}

/** The variants, as a reader would type them into the calculator. */
export const services: Record<string, Service> = {
  'mvc-platform': typedIn(200),
  'mvc-virtual': typedIn(),
  webflux: typedIn(),
  'kotlin-coroutines': typedIn(),
  actix: typedIn(),
  'mvc-virtual-holding': typedIn(undefined, true),
};

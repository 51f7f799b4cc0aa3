import { useBaseUrlUtils } from '@docusaurus/useBaseUrl';
import { useEffect, useState } from 'react';

export interface Fetched<T> {
  /** While a file loads, this is still the one before it. */
  data?: T;
  isLoading: boolean;
  failure?: string;
}

async function fetchJson<T>(url: string): Promise<T> {
  const reply = await fetch(url);
  if (!reply.ok) throw new Error(`the server answered ${reply.status}`);
  return (await reply.json()) as T;
}

/** One of the site's own files, by its path from the site's base. */
export function useJson<T>(path: string | undefined): Fetched<T> {
  const { withBaseUrl } = useBaseUrlUtils();
  const url = path && withBaseUrl(path);
  const [last, setLast] = useState<{ url: string; data?: T; failure?: string }>();
  useEffect(() => {
    if (!url) return;
    let isWanted = true;
    fetchJson<T>(url).then(
      (data) => isWanted && setLast({ url, data }),
      (error: Error) => isWanted && setLast({ url, failure: error.message }),
    );
    return () => {
      isWanted = false;
      setLast((before) => (before?.failure ? undefined : before));
    };
  }, [url]);
  if (!url) return { isLoading: false };
  return last?.url === url ? { ...last, isLoading: false } : { data: last?.data, isLoading: true };
}

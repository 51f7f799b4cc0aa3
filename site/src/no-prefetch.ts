/** Stands in for the module with which Docusaurus fetches the page behind every link in view. */
export default function prefetch(): Promise<void> {
  return Promise.resolve();
}

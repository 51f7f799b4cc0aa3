/** For `site --build`, whose files can lie under any path. */
import path from 'node:path';
import type { LoadContext, Plugin } from '@docusaurus/types';

export function anyPath({ siteDir }: LoadContext): Plugin<unknown> {
  return {
    name: 'any-path',
    configureWebpack: (_config, _isServer, { currentBundler }) => ({
      plugins: [
        new currentBundler.instance.NormalModuleReplacementPlugin(
          /@docusaurus.core.lib.client.preload\.js$/,
          path.join(siteDir, 'src/preload-by-hash.ts'),
        ),
      ],
    }),
  };
}

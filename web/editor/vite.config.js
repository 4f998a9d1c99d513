import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses let the site live in any folder of any host.
  base: './',
  // The library, its pictures and the command's bloom all come from the repository.
  server: { fs: { allow: ['../..'] } },
  build: {
    chunkSizeWarningLimit: 2000,
    // The libraries' "use client" means nothing to a site with no server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});

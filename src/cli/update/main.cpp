// deskgate-update check|install. Prints the newer version that it found or installed, or nothing if there is
// none. It is a program of its own so that the command links no TLS, and a build can do without it.
#include <sys/prctl.h>

#include <csignal>
#include <iostream>

#include "cli/update/updater.h"

int main(int count, char** words) try {
  using deskgate::cli::update::Updater;
  // Ctrl+C reaches only the command that started it.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const Updater updater(DESKGATE_RELEASE_URL, DESKGATE_RELEASE_KEY);
  if (const auto tarball = updater.newer()) {
    if (count == 2 && words[1] == std::string_view("install")) updater.install(*tarball);
    std::cout << tarball->version.text() << '\n';
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

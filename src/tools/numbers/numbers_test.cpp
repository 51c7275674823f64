#include "tools/numbers/numbers.h"

#include <gmock/gmock.h>

#include <fstream>

#include "fakes/world.h"
#include "tools/numbers/paths.h"

namespace deskgate::tools::numbers {
namespace {

TEST(Numbers, AreMaskedByChecksumOrLabel) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"4111111111111111", "[card]"},
      {"scan_4111_1111_1111_1111.pdf", "scan_[card].pdf"},
      {"x 2223003122003222 y", "x [card] y"},
      {"カード４１１１　１１１１　１１１１　１１１１.pdf", "カード[card].pdf"},
      {"6205500000000000004", "[card]"},
      {"4111 1111 1111 1111 12/26", "[card] 12/26"},
      {"2024 4111-1111-1111-1111 123", "2024 [card] 123"},
      {"3782 822463 10005", "[card]"},
      {"4111\u00a01111\u00a01111\u00a01111", "[card]"},
      {"4111111111111111 5555555555554444", "[card] [card]"},
      {"my card is 5018 0000 0001", "my card is [card]"},
      {"to DE89 3704 0044 0532 0130 00 BIC COBADEFF", "to [iban] BIC COBADEFF"},
      {"nl91abna0417164300-2024.csv", "[iban]-2024.csv"},
      {"IBAN: NL00 ABNA 0417 1643 00", "IBAN: [iban]"},
      {"w2 536-22-1234.pdf", "w2 [social_security].pdf"},
      {"SSN536221234", "SSN[social_security]"},
      {"2 55 08 14 168 025 38", "[social_security]"},
      {"AB 12 34 56 C", "[social_security]"},
      {"12345678Z and X1234567L", "[id] and [id]"},
      {"Passport_X1234567.pdf", "Passport_[passport].pdf"},
      {"passport-x1234567.pdf", "passport-[passport].pdf"},
      {"My driver's license number is 5130634.", "My driver's license number is [licence]."},
      {"Kontonummer: 532013000", "Kontonummer: [account]"},
      {"Steuernummer 201/113/40209", "Steuernummer [tax]"},
      {"N° de compte : 00012345678", "N° de compte : [account]"},
      {"I<UTOD231458907<<<", "[id]<<<"},
      {"passport Ann Lee X1234567.pdf", "passport Ann Lee [passport].pdf"},
      {"BSN 111222333", "BSN [social_security]"},
      {"L898902C36UTO7408122F1204159ZE184226B<<<<<10", "[passport]"},
      {"Type   Passport No.\nP      C01X00T47\n", "Type   Passport No.\nP      [passport]\n"},
      {"Day;Account number;Sum\nthe first Monday of the month in spring;12345678;5",
       "Day;Account number;Sum\nthe first Monday of the month in spring;[account];5"},
  };
  for (const auto& [text, masked] : cases) EXPECT_EQ(mask_numbers(text), masked);
}

TEST(Numbers, LeaveOtherDigitsAlone) {
  for (const std::string text :
       {"photo 1700000000004.jpg", "IMG_20240101_123456.jpg", "4111111111111112", "0.4111111111111111",
        "passport 2024-03-01.pdf", "passport 2024.pdf", "account 2023-2024", "Konto 123456,78",
        "VAT 12345.67", "000-12-3456", "555-123-45-6789", "12345678A", "passport scan 0001.jpg",
        "passport photo 20240101_120000.jpg", "P<UTOLEE<<ANNA<MARIA<<<<<<<<<< 2024",
        "DE89 3704 0044 0532 0130 01", "account\n12345678", "a1"}) {
    EXPECT_EQ(mask_numbers(text), text);
  }
}

TEST(Numbers, HaveKindsThatACardCanName) {
  EXPECT_THAT(kinds_in("536-22-1234, 4111111111111111"),
              testing::ElementsAre(Kind::card, Kind::social_security));
  EXPECT_EQ(in_words(Kind::tax), "a tax number");
}

TEST(MaskedPaths, LeadBackToTheirOwnFile) {
  const fakes::Folder folder;
  const std::filesystem::path parent = folder.path / "SSN 536-22-1234";
  std::filesystem::create_directory(parent);
  const std::array files{parent / "4111111111111111.pdf", parent / "5555555555554444.pdf",
                         parent / "[a].pdf"};
  for (const auto& file : files) std::ofstream(file) << "x";
  for (const auto& file : files) {
    EXPECT_THAT(mask_path(file), testing::Not(testing::ContainsRegex("1111|4444|-1234")));
    EXPECT_EQ(unmask_path(mask_path(file)), file);
  }
  EXPECT_EQ(mask_path("/none/4111111111111111/"), "/none/[card]/");
  std::ofstream(parent / "caf\xe9") << "x";
  EXPECT_EQ(unmask_path(parent / "caf\ufffd"), parent / "caf\xe9");
  EXPECT_EQ(unmask_path("/none/[card]"), "/none/[card]");
  EXPECT_THAT(fakes::failure_of([&] { unmask_path(parent / "[card].pdf"); }),
              testing::HasSubstr("2 files fit"));
}

}  // namespace
}  // namespace deskgate::tools::numbers

"""LibreOffice with a fresh profile, and the tips and notices of a first start turned off."""

SETTINGS = [("Office.Common/Misc", "ShowTipOfTheDay", "false"), ("Setup/Product", "ooSetupLastVersion", "99.0")]


def launch_office(desktop, part, profile):
    item = '<item oor:path="/org.openoffice.{}"><prop oor:name="{}"><value>{}</value></prop></item>'
    items = "".join(item.format(*setting) for setting in SETTINGS)
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    )
    command = ["libreoffice", f"-env:UserInstallation={profile.as_uri()}", "--nologo", f"--{part}"]
    return desktop.launch(command, "Untitled 1")

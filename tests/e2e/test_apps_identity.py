"""An app is known by its bytes and by what vouches for them."""

import hashlib
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from apps.driving import HERE, App, Lab, click, set_value, wait_for
from harness.waiting import wait_until

PROGRAM = Path("/usr/bin/gtk3-icon-browser")


def sha256(path):
    return "SHA-256 " + hashlib.sha256(Path(path).read_bytes()).hexdigest()


def card_for(agent, user, name, answer="Always"):
    call = agent.start("get_state", app=name)
    wait_until(lambda: call.done() or user.sees_card(), "a card")
    assert not call.done(), call.result()
    text = user.answer(answer)
    assert bool(call.result().error) == (answer == "Deny"), call.result()
    return re.sub("[\u200b\n]", "", text)


def assert_no_card(agent, name):
    assert not agent.start("get_state", app=name).result(timeout=30).error


def append_to(program, text):
    with open(program, "a") as file:
        file.write(text)


def test_a_changed_copy_of_an_allowed_program_asks_again(desktop, agent, user, tmp_path):
    original = desktop.launch([PROGRAM])
    assert "System package gtk+3.0" in card_for(agent, user, PROGRAM.name)
    desktop.end(original)

    copy = shutil.copy(PROGRAM, tmp_path)
    for answer in ("Always", "Deny"):
        append_to(copy, "changed")
        process = desktop.launch([copy])
        assert sha256(copy) in card_for(agent, user, PROGRAM.name, answer)
        desktop.end(process)


def test_a_script_is_known_by_its_own_bytes(desktop, agent, user, tmp_path):
    script = shutil.copy(HERE / "gtk3_lab.py", tmp_path)

    def start():
        time.sleep(0.05)
        return Lab(desktop, "gtk3", "basics", folder=tmp_path).process

    process = start()
    assert sha256(script) in card_for(agent, user, "gtk3_lab.py")
    desktop.end(process)
    append_to(script, "# Changed\n")
    start()
    assert sha256(script) in card_for(agent, user, "gtk3_lab.py", "Deny")
    # Putting the allowed bytes back does not make them what runs.
    shutil.copy(HERE / "gtk3_lab.py", tmp_path)
    assert "Unknown code" in card_for(agent, user, "gtk3_lab.py", "Deny")


@pytest.fixture
def system(desktop, daemon):
    """A private view of the machine's folders, with the daemon in it. Returns the command that enters it."""
    script = "for folder in /opt /var/lib /var/log; do mount -t tmpfs none $folder; done; echo; exec sleep 600"
    holder = desktop.spawn(["unshare", "--mount", "--map-root-user", "sh", "-ec", script], stdout=subprocess.PIPE)
    assert holder.stdout.readline()
    enter = ["nsenter", f"--target={holder.pid}", "--mount", "--user", "--preserve-credentials"]
    daemon.stop()
    daemon.start(through=enter)
    return enter


def test_a_package_that_is_upgraded_while_it_runs(desktop, system, agent, user, tmp_path):
    def install(version):
        root = tmp_path / version
        for folder in ("DEBIAN", "opt/notes"):
            (root / folder).mkdir(parents=True)
        control = f"Package: notes\nVersion: {version}\nArchitecture: all\nMaintainer: none\nDescription: Notes\n"
        (root / "DEBIAN/control").write_text(control)
        append_to(shutil.copy(PROGRAM, root / "opt/notes/notes"), version)
        subprocess.run(["dpkg-deb", "--root-owner-group", "-Znone", "--build", root], check=True)
        database = "mkdir -p /var/lib/dpkg/info /var/lib/dpkg/updates; touch /var/lib/dpkg/status"
        subprocess.run([*system, "sh", "-ec", f"{database}; dpkg --install {root}.deb"], check=True)

    install("1")
    old = desktop.launch([*system, "/opt/notes/notes"])
    assert "System package notes" in card_for(agent, user, "notes")
    install("2")
    assert Path(f"/proc/{old.pid}/exe").readlink().name == "notes (deleted)"
    assert_no_card(agent, "notes")
    desktop.end(old)
    desktop.launch([*system, "/opt/notes/notes"])
    assert_no_card(agent, "notes")


def test_a_snap(desktop, system, agent, user):
    assertions = "/var/lib/snapd/assertions/asserts-v0"
    layout = f"""
        mkdir -p {assertions} && cd {assertions}
        mkdir -p snap-declaration/16/abc account/pub1 /var/lib/snapd/snap/notes/12
        printf 'type: snap-declaration\\npublisher-id: pub1\\nsnap-name: notes\\n' > snap-declaration/16/abc/active
        printf 'type: account\\nusername: example-org\\n' > account/pub1/active
        cp {PROGRAM} /var/lib/snapd/snap/notes/12/program"""
    subprocess.run([*system, "sh", "-ec", layout], check=True)
    desktop.launch([*system, "/var/lib/snapd/snap/notes/12/program"])
    assert "Snap publisher example-org" in card_for(agent, user, "notes")


def test_an_app_image(desktop, system, agent, user, tmp_path):
    (content := tmp_path / "content").mkdir()
    shutil.copy(PROGRAM, content / "notes")
    image = tmp_path / "Notes-1.0.AppImage"
    subprocess.run(["mksquashfs", content, image, "-quiet"], check=True)
    # As an AppImage's runtime does: the image is mounted, at another place each time, and the environment says where.
    for run in ("first", "second"):
        (mount := tmp_path / f".mount_{run}").mkdir()
        desktop.spawn([*system, "squashfuse", "-f", image, mount])
        wait_until(lambda: subprocess.run([*system, "test", "-e", mount / "notes"]).returncode == 0, "the mount")
        process = desktop.launch([*system, mount / "notes"], env={"APPIMAGE": str(image), "APPDIR": str(mount)})
        if run == "first":
            assert sha256(image) in card_for(agent, user, "notes")
        assert_no_card(agent, "notes")
        desktop.end(process)


# With no fonts its window is millions of pixels tall, which only some desktops cut down.
@pytest.mark.only_on("x11", "kde")
def test_a_flatpak(desktop, agent, user, tmp_path):
    name, runtime = "org.example.Demo", "org.example.Platform"
    env = desktop.env | {"FLATPAK_USER_DIR": str(tmp_path / "flatpak"), "FLATPAK_SYSTEM_DIR": str(tmp_path / "none")}
    program = "/usr/bin/gtk3-widget-factory"
    libraries = re.findall(r"/\S+", subprocess.check_output(["ldd", program], text=True))
    script = f"""
        arch=$(flatpak --default-arch)
        mkdir -p runtime/files runtime/usr/bin app/files/bin app/export
        cp --parents {" ".join(libraries)} runtime/usr
        (cd /usr && cp --parents share/mime/mime.cache share/glib-2.0/schemas/gschemas.compiled "$OLDPWD/runtime/usr")
        cp /sbin/ldconfig runtime/usr/bin
        cp {program} app/files/bin/demo
        printf '[Runtime]\\nname={runtime}\\n' > runtime/metadata
        printf "[Application]\\nname={name}\\nruntime={runtime}/$arch/master\\ncommand=demo\\n" > app/metadata
        flatpak build-export --runtime --disable-fsync repository runtime
        flatpak build-export --disable-fsync repository app
        flatpak remote-add --user --no-gpg-verify example repository
        flatpak install --user --noninteractive example {runtime} {name}"""
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, check=True)
    window = desktop.launch(["flatpak", "run", "--user", "--socket=x11", "--share=ipc", name], "demo", env).window

    assert [app["id"] for app in agent.call("list_apps").structured["apps"]] == [name]
    assert "Flatpak remote example" in card_for(agent, user, name)
    app = App(agent, name).showing("] text")
    desktop.move(window, 0, 40)
    assert '= "sandboxed"' in app.set_value(index=app.index("text"), value="sandboxed")


def test_a_portal_file_chooser_counts_as_its_apps(desktop, lab, agent, user, tmp_path):
    desktop.start_settings_portal()
    running, app = lab("gtk3", env={"GTK_USE_PORTAL": "1"})
    app.do(click("Pick"), wait_for("Places"))
    assert desktop.windows("Pick a file") and not desktop.windows("Pick a file", running.process.pid)

    assert agent.call("get_state", app="xdg-desktop-portal-gtk").error == "blocked"
    _, other = lab("qt5")
    assert other.attempt("get_state", window="Pick a file").error == "not_found"
    app.do(set_value("Name", str(tmp_path / "picked.txt")), {"action": "press_key", "keys": "return"})
    assert running.wait_for("chose") == [str(tmp_path / "picked.txt")]

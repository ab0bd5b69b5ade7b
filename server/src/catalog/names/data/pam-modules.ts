/** Only those that a release has dropped, or keeps in a package of their own. None takes another's arguments, so there are no concepts. */
export const PAM_MODULES = `
pam_tally2.so,pam_tally.so  in debian=10 ubuntu=20.04 yum
    no debian>=11 ubuntu>=22.04 el>=8 fedora amazon=2023 suse>=16 arch {use \`pam_faillock.so\`}  @debs
pam_faillock.so  in debian>=11 ubuntu rh arch  no debian=10 {use \`pam_tally2.so\`}  @contents
pam_cracklib.so  in el<=8 amazon=2 suse=15.6  no debian<=11 ubuntu<=22.04 from libpam-cracklib
    no debian>=12 ubuntu>=24.04 el>=9 fedora amazon=2023 suse>=16 arch {use \`pam_pwquality.so\`}  @debs
pam_pwquality.so  in rh  no deb from libpam-pwquality  @model
pam_lastlog.so  in debian<=12 ubuntu<=22.04 el<=9  no debian>=13 ubuntu>=24.04 {leave it out there}  @debs
pam_console.so  in el<=9  no deb fedora el>=10 {leave it out there}  @debs
pam_oddjob_mkhomedir.so  in rh  no deb from oddjob-mkhomedir {use \`pam_mkhomedir.so\`}  @model
`;
